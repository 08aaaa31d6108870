// A request as code to paste. The key is never passed in: both forms read it from RATHER_KEY.
import type { SentRequest } from "./requests.ts";

/** Nothing is special to a shell inside single quotes, but for the quote itself. */
function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The leading dot keeps curl from reading a file named `-` from its input. */
function filePath(csv: unknown): string {
  return `./${(csv as { name: string }).name}`;
}

export function toCurl({ route, input }: SentRequest, origin: string): string {
  const [method, template] = route.split(" ");
  const path = template.replace(/{(\w+)}/g, (_, name) =>
    encodeURIComponent(input.path?.[name] ?? ""),
  );
  const search = new URLSearchParams(
    Object.entries(input.query ?? {}).flatMap(([name, value]) =>
      [value ?? []].flat().map((each) => [name, String(each)]),
    ),
  );
  const url = `${origin}${path}${search.size > 0 ? `?${search}` : ""}`;
  const lines = [`curl -X ${method} ${quote(url)}`, '-H "Authorization: Bearer $RATHER_KEY"'];
  if (input.csv)
    lines.push("-H 'Content-Type: text/csv'", `--data-binary ${quote(`@${filePath(input.csv)}`)}`);
  else if (input.body)
    lines.push("-H 'Content-Type: application/json'", `-d ${quote(JSON.stringify(input.body))}`);
  return lines.join(" \\\n  ");
}

export function toTypeScript({ route, input }: SentRequest, origin: string): string {
  const fields = Object.entries(input).map(([name, value]) => {
    const literal =
      name === "csv"
        ? `await readFile(${JSON.stringify(filePath(value))})`
        : JSON.stringify(value, null, 2).replaceAll("\n", "\n  ");
    return `  ${name}: ${literal},`;
  });
  return [
    '// Install once, from a clone: npm install "$(npm pack --silent /path/to/rather)"',
    "// Then save this as call.mts, and run: node call.mts",
    ...(input.csv ? ['import { readFile } from "node:fs/promises";'] : []),
    'import { createClient } from "rather/client";',
    "",
    `const rather = createClient({ url: ${JSON.stringify(origin)}, key: process.env.RATHER_KEY });`,
    `const reply = await rather.call(${JSON.stringify(route)}, {`,
    ...fields,
    "});",
    'console.dir(reply ?? "Done.", { depth: null });',
  ].join("\n");
}
