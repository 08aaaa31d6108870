// The OpenAPI document, from the schemas that validate requests.
import type { OpenAPIHono } from "@hono/zod-openapi";
import { SCHEMES } from "../http/access.ts";
import type { Env } from "../http/env.ts";
import { EXAMPLE_IDS, EXAMPLE_REPLIES, EXAMPLE_REQUESTS } from "./examples.ts";

type Document = ReturnType<OpenAPIHono["getOpenAPI31Document"]>;
type Operation = NonNullable<NonNullable<Document["paths"]>[string]["get"]>;

const DESCRIPTION = `Rather learns what each user prefers from a few "would you rather" answers, corrections and
slider moves, and ranks items or lays out screens for them.

Put a model, add its items, and then let each user answer and rank. A reply's \`Rather-Bookmark\` header,
sent back with the next request, lets a nearby replica serve it.`;

/** In the order of the reference. A path goes under the first pattern that it matches. */
const TAGS: [name: string, pattern: RegExp][] = [
  ["Learning", /\{user\}\/(answers|question|weights|solve)/],
  ["Results", /\/(rank|render|sliders|tradeoffs)$/],
  ["Models", /^\/v1\/models(?!.*\/(users|answers|weights))/],
  ["Users", /\/(users|answers|weights)/],
  ["Project", /^\/v1\/(keys|tokens|usage)/],
  ["Operator", /./],
];

function addExample(holder: unknown, example: unknown): void {
  const media = (holder as { content?: Record<string, object> })?.content?.["application/json"];
  if (media && example) Object.assign(media, { example });
}

function annotate(path: string, operation: Operation): void {
  const { operationId = "", parameters = [], requestBody, responses = {} } = operation;
  const words = operationId.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  operation.summary = words[0].toUpperCase() + words.slice(1);
  operation.tags = TAGS.filter(([, pattern]) => pattern.test(path))
    .slice(0, 1)
    .map(([name]) => name);
  for (const parameter of parameters) {
    if ("in" in parameter && parameter.in === "path")
      parameter.example = EXAMPLE_IDS[parameter.name];
  }
  addExample(requestBody, EXAMPLE_REQUESTS[operationId]);
  addExample(responses[200], EXAMPLE_REPLIES[operationId]);
}

let described: Document | undefined;

/** Made once, at the first request for it, since it takes tens of milliseconds. */
export function describeApi(app: OpenAPIHono<Env>): Document {
  if (described) return described;
  for (const [scheme, description] of Object.entries(SCHEMES)) {
    const bearer = { type: "http", scheme: "bearer", description } as const;
    app.openAPIRegistry.registerComponent("securitySchemes", scheme, bearer);
  }
  described = app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: {
      title: "Rather",
      version: "1",
      description: DESCRIPTION,
      license: { name: "MIT" },
    },
    servers: [{ url: "/" }],
    tags: TAGS.map(([name]) => ({ name })),
  });
  for (const [path, methods] of Object.entries(described.paths ?? {}))
    for (const operation of Object.values(methods)) annotate(path, operation);
  return described;
}
