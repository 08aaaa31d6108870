// `rather/client`, for browsers, React Native, Node and Workers.
import { memoryStorage } from "./storage.ts";
import { createTransport, type TransportOptions } from "./transport.ts";
import type { Input, Reply, Route } from "./types.ts";
import { UPSERT, upsert } from "./upload.ts";
import { createUser, type UserClient, type UserOptions } from "./user.ts";

export { moveSlider } from "../sliders/coupling.ts";
export type { Action, Refusal } from "./queue.ts";
export { rankItems, type Scorable, type Scoring, sliderWeights } from "./scores.ts";
export type { Storage } from "./storage.ts";
export { RatherError } from "./transport.ts";
export type * from "./types.ts";
export type { UserClient, UserOptions };

export type ClientOptions = TransportOptions & Pick<UserOptions, "storage" | "onRefused">;

export interface Client {
  /** Any route of the API, with retries. */
  call<R extends Route>(
    route: R,
    ...input: object extends Input<R> ? [Input<R>?] : [Input<R>]
  ): Promise<Reply<R>>;
  user(model: string, user: string, options?: UserOptions): UserClient;
}

export function createClient(options: ClientOptions): Client {
  const { storage = memoryStorage(), onRefused } = options;
  const send = createTransport(options);
  return {
    call: async (route, ...[input]) =>
      route === UPSERT
        ? (upsert(send, input as never) as never)
        : (await send(route, input ?? ({} as never))).reply,
    user: (model, user, own) =>
      createUser(send, { model, user }, { onRefused, ...own, storage: own?.storage ?? storage }),
  };
}
