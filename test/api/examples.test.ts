import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import {
  EXAMPLE_IDS,
  EXAMPLE_REPLIES,
  EXAMPLE_REQUESTS,
} from "../../functions/openapi/examples.ts";
import { expectFits, operations } from "./documented.ts";
import { call } from "./service.ts";

const find = (id) => operations.find(({ operationId }) => operationId === id);

it("each JSON body in the document has an example, which fits its schema and is accepted", async () => {
  const withBodies = operations.filter(
    ({ requestBody }) => requestBody?.content["application/json"],
  );
  expect(Object.keys(EXAMPLE_REQUESTS).sort()).toEqual(
    withBodies.map(({ operationId }) => operationId).sort(),
  );
  let project = {};
  for (const id of Object.keys(EXAMPLE_REQUESTS)) {
    const { method, path, security, requestBody } = find(id);
    const { schema, example } = requestBody.content["application/json"];
    expectFits(example, schema, id);
    const target = path.replace(/{(\w+)}/g, (_, name) => EXAMPLE_IDS[name] ?? project.id);
    const reply = await call(
      "adminKey" in security[0] ? env.ADMIN_KEY : project.key,
      method,
      target,
      example,
    );
    expect(reply.status, id).toBeLessThan(300);
    if (id === "createProject") project = reply.body;
  }
});

it.each(Object.keys(EXAMPLE_REPLIES))("the example reply of %s fits its schema", (id) => {
  const { schema, example } = find(id).responses[200].content["application/json"];
  expectFits(example, schema, id);
});
