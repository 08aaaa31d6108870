// The API's types under short names. api.d.ts is generated from the OpenAPI document.
import type { Api } from "./api.d.ts";

export type * from "./api.d.ts";

/** Such as `"GET /v1/models/{model}"`. */
export type Route = keyof Api["routes"];
export type Input<R extends Route> = Api["routes"][R]["input"];
export type Reply<R extends Route> = Api["routes"][R]["reply"];
export type Body<R extends Route> = Input<R> extends { body?: infer B } ? B : never;

export const USER = "/v1/models/{model}/users/{user}";
export type UserPath = typeof USER;
export type QuestionRequest = Body<`POST ${UserPath}/question`>;
export type Answer = Exclude<Body<`POST ${UserPath}/answers`>, unknown[]>;
export type Answered = Reply<`POST ${UserPath}/answers`>;
export type Context = NonNullable<Answer["context"]>;
/** How the question in an answer's reply is chosen. */
export type Asking = Omit<NonNullable<Input<`POST ${UserPath}/answers`>["query"]>, "fields">;
