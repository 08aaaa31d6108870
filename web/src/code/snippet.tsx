import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { CopyButton } from "../ui/copy-button.tsx";
import { Segments } from "../ui/fields.tsx";
import type { SentRequest } from "./requests.ts";
import { toCurl, toTypeScript } from "./snippets.ts";

const WRITERS = { curl: toCurl, TypeScript: toTypeScript };
const language = signal<keyof typeof WRITERS>("curl");

export function Snippet({ request }: { request: SentRequest }): VNode {
  const code = WRITERS[language.value](request, location.origin);
  return (
    <div class="snippet">
      <div class="bar">
        <h3>{request.title}</h3>
        <Segments
          label="Language"
          options={{ curl: "curl", TypeScript: "TypeScript" }}
          value={language.value}
          onChange={(picked) => {
            language.value = picked;
          }}
        />
        <CopyButton text={code} />
      </div>
      <pre>{code}</pre>
    </div>
  );
}
