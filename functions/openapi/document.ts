// The OpenAPI document, from the schemas that validate requests.
import { type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import { PROBLEM_TYPE, problemSchema } from "../http/problems.ts";
import type { Declaration } from "../http/route.ts";
import { EXAMPLE_IDS, EXAMPLE_REPLIES, EXAMPLE_REQUESTS } from "./examples.ts";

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

const SCHEMES = {
  adminKey: "The deployment's ADMIN_KEY.",
  projectKey: "A key of the project. Keep it on your server.",
  deviceToken: "From POST /v1/tokens. It reaches one user of one model.",
};

export type Scheme = keyof typeof SCHEMES;

const BRIEF = [
  ["query", "fields", "Only these fields of the reply, such as `done,question.options.id`."],
  ["header", "Prefer", "`return=minimal` leaves out what is only for display."],
].map(([place, name, description]) => ({
  in: place,
  name,
  description,
  schema: { type: "string" },
}));

const CSV = { "text/csv": { schema: z.string() } };
const FILES = { ...CSV, "text/tab-separated-values": CSV["text/csv"] };

function json(schema: z.ZodType | undefined, example: object | undefined) {
  return schema && { "application/json": { schema, example } };
}

const routes: (() => RouteConfig)[] = [];

export function describeRoute(
  schemes: readonly Scheme[],
  method: string,
  path: string,
  params: z.ZodObject,
  route: Declaration,
): void {
  const { id, query, headers, body, takesFile, reply } = route;
  routes.push(() => {
    const words = id.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const mayBeEmpty = method === "POST" && body && (takesFile || body.safeParse({}).success);
    const accepted = { ...json(body, EXAMPLE_REQUESTS[id]), ...(takesFile && FILES) };
    const content = { ...json(reply?.[1], EXAMPLE_REPLIES[id]), ...(route.csv ? CSV : {}) };
    const named = Object.entries(params.shape).map(([name, schema]) => [
      name,
      schema.meta({ param: { example: EXAMPLE_IDS[name] } }),
    ]);
    return {
      method: method.toLowerCase() as RouteConfig["method"],
      path,
      operationId: id,
      summary: words[0].toUpperCase() + words.slice(1),
      tags: TAGS.find(([, pattern]) => pattern.test(path))?.slice(0, 1) as string[],
      security: schemes.map((scheme) => ({ [scheme]: [] })),
      parameters: route.isBrief && (BRIEF as RouteConfig["parameters"]),
      request: {
        params: z.object(Object.fromEntries(named)),
        query,
        headers,
        body: (body || takesFile) && { required: !mayBeEmpty, content: accepted },
      },
      responses: {
        [reply ? (route.isSecret ? 201 : 200) : 204]: reply
          ? { description: reply[0], content }
          : { description: "Deleted." },
        ...(route.isTagged && {
          304: { description: "The ETag in If-None-Match is still current." },
        }),
        default: {
          description: "A problem.",
          content: { [PROBLEM_TYPE]: { schema: problemSchema } },
        },
      },
    };
  });
}

type ApiDocument = ReturnType<OpenAPIHono["getOpenAPI31Document"]>;

let described: ApiDocument | undefined;

/** Made once, at the first request for it, since it takes tens of milliseconds. */
export function describeApi(
  app: Pick<OpenAPIHono, "openAPIRegistry" | "getOpenAPI31Document">,
): ApiDocument {
  if (described) return described;
  for (const describe of routes) app.openAPIRegistry.registerPath(describe());
  for (const [scheme, description] of Object.entries(SCHEMES)) {
    const bearer = { type: "http", scheme: "bearer", description } as const;
    app.openAPIRegistry.registerComponent("securitySchemes", scheme, bearer);
  }
  described = app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Rather", version: "1", description: DESCRIPTION, license: { name: "MIT" } },
    servers: [{ url: "/" }],
    tags: TAGS.map(([name]) => ({ name })),
  });
  return described;
}
