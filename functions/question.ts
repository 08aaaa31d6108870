import { z } from "@hono/zod-openapi";
import { contextSchema } from "../lib/model/context.ts";
import { inlineOptionSchema } from "../lib/model/items.ts";
import { wholeOptionSchema } from "../lib/model/options.ts";
import { questionOf } from "../lib/stages/question.ts";
import { askingRequest, questionRequest } from "../lib/stages/requests.ts";
import { withScope } from "../lib/store/scope.ts";
import { unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { startSearch } from "./render.ts";
import { loadUser, progressSchema } from "./state.ts";
import { loadSubject } from "./subject.ts";

const differences = z.array(z.string()).describe("The attributes that the options differ in.");

export const followUpSchema = z
  .object({
    options: z.array(wholeOptionSchema),
    differences,
    nodes: z.array(z.string()).describe("The nodes that the renderings differ in."),
    context: contextSchema,
  })
  .meta({ id: "FollowUp", description: "Two whole renderings, where a local change cascades." });

const questionSchema = z
  .object({
    options: z.array(inlineOptionSchema),
    differences,
    context: contextSchema,
    layout: z.string().optional(),
    node: z.string().optional().describe("The layout's node, or the request's constituent."),
    followUp: followUpSchema.optional(),
  })
  .meta({ id: "Question" });

/** For the routes whose reply carries the next question. */
export const askingQuery = z.object({
  ...askingRequest.shape,
  size: z.preprocess((text) => text && Number(text), askingRequest.shape.size),
});

export const nextQuestionSchema = z.union([questionSchema, z.null()]);

const replySchema = progressSchema.extend({
  question: nextQuestionSchema,
  questions: z.array(questionSchema).optional(),
  unknown: unknownSchema,
});

export const question = createRouter();

question.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/question`,
    operationId: "askQuestion",
    request: {
      params: userParams,
      body: { content: json(questionRequest) },
    },
    responses: replies("The next question, or null if none is left.", replySchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      const user = await loadUser(context, scope, "history");
      const subject = await loadSubject(scope, request);
      return context.json(questionOf(user, subject, request, startSearch), 200);
    }),
);
