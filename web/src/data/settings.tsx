import type { VNode } from "preact";
import { toWords } from "../text/names.ts";
import { Segments, Select, TextField } from "../ui/fields.tsx";
import type { Plan } from "./plan.ts";

const KINDS = { catalog: "Catalog", study: "Choice study" };

export function Settings({
  plan,
  onChange,
}: {
  plan: Plan;
  onChange: (plan: Plan) => void;
}): VNode {
  const set = (name: keyof Plan["options"], value: string): void =>
    onChange({ ...plan, options: { ...plan.options, [name]: value || undefined } });
  const detected = (name: "delimiter" | "decimal" | "encoding", values: string[]): VNode => (
    <Select
      label={toWords(name)}
      options={[["", "Detect"], ...values.map((value) => [value, toWords(value)] as const)]}
      value={plan.options[name] ?? ""}
      onChange={(value) => set(name, value)}
    />
  );
  return (
    <div class="row">
      <Segments
        label="Kind of file"
        options={KINDS}
        value={plan.kind}
        onChange={(kind) => onChange({ ...plan, kind })}
      />
      <TextField
        label="Into model"
        value={plan.model}
        onChange={(model) => model && onChange({ ...plan, model })}
      />
      {detected("delimiter", ["comma", "semicolon", "tab", "pipe"])}
      {detected("decimal", ["point", "comma"])}
      {detected("encoding", ["utf-8", "utf-16le", "windows-1252"])}
      <TextField
        label="Gap marker"
        value={String(plan.options.missing ?? "")}
        onChange={(value) => set("missing", value)}
      />
    </div>
  );
}
