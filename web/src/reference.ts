// Starts Swagger UI, which the page has loaded as a plain script.
import type { Item, Model } from "../../lib/client/index.ts";
import { recall } from "./api/storage.ts";
import { isDark, restoreTheme } from "./shell/theme.ts";

interface Reference {
  preauthorizeApiKey(scheme: string, key: string): void;
  specActions: { updateSpec(text: string): void };
}
type Listed = { get(name: "path"): string };
type Authorize = (schemes: Record<string, { value?: string }>) => unknown;

declare const SwaggerUIBundle: (options: object) => Reference;

const SCHEME = "projectKey";
/** As the document's examples have them. */
const EXAMPLE = { model: "shop", items: ["pebble", "pro"] };
/** What `npm start` loads, for as long as no key tells of the project's own models. */
const FIRST = { model: "phones", items: ["acme-pebble", "zenith-pro"] };

async function read<T>(path: string, key?: string): Promise<T | undefined> {
  const reply = await fetch(path, { headers: key ? { Authorization: `Bearer ${key}` } : {} });
  return reply.ok ? reply.json() : undefined;
}

async function findExample(key?: string): Promise<typeof EXAMPLE> {
  const { models = [] } = (key && (await read<{ models: Model[] }>("/v1/models", key))) || {};
  const plain = models.filter(({ itemCount, contexts }) => itemCount > 1 && !contexts?.length);
  const model = (plain.find(({ id }) => id === FIRST.model) ?? plain[0] ?? models[0])?.id;
  if (!model) return FIRST;
  const page = await read<{ items: Item[] }>(
    `/v1/models/${encodeURIComponent(model)}/items?limit=2`,
    key,
  );
  return { model, items: page?.items.map(({ id }) => id) ?? [] };
}

/**
 * The document's examples are about a model that has to be made first. A user's routes are pointed at
 * one that exists. The others are left, so that trying one cannot replace or delete a real model.
 */
async function describe(key?: string): Promise<string> {
  const [described, { model, items }] = await Promise.all([
    read<{ paths: Record<string, object> }>("/openapi.json"),
    findExample(key),
  ]);
  const real = new Map<unknown, string>(EXAMPLE.items.map((id, at) => [id, items[at]]));
  real.set(EXAMPLE.model, model);
  const swap = (name: string, value: unknown): unknown =>
    name === "where" && !Object.hasOwn(value as object, "description")
      ? {}
      : (real.get(value) ?? value);
  for (const [path, methods] of Object.entries(described?.paths ?? {}))
    for (const operation of path.includes("{user}") ? Object.values(methods) : [])
      for (const part of ["parameters", "requestBody"])
        operation[part] &&= JSON.parse(JSON.stringify(operation[part]), swap);
  return JSON.stringify(described);
}

/** A question is the call to try first, since it needs nothing before it. */
function isFirst(operation: Listed): boolean {
  return operation.get("path").endsWith("/question");
}

restoreTheme();
document.documentElement.classList.toggle("dark-mode", isDark());

const key = recall("sessionStorage", "key");
const reference: Reference = SwaggerUIBundle({
  spec: JSON.parse(await describe(key)),
  dom_id: "#reference",
  deepLinking: true,
  operationsSorter: (left: Listed, right: Listed) => +isFirst(right) - +isFirst(left),
  defaultModelsExpandDepth: 0,
  // The badge would send this deployment's address to another host.
  validatorUrl: null,
  onComplete: () => key && reference.preauthorizeApiKey(SCHEME, key),
  plugins: [
    () => ({
      statePlugins: {
        auth: {
          wrapActions: {
            authorize:
              (authorize: Authorize): Authorize =>
              (schemes) => {
                const given = schemes[SCHEME]?.value;
                if (given && given !== key) describe(given).then(reference.specActions.updateSpec);
                return authorize(schemes);
              },
          },
        },
      },
    }),
  ],
});
