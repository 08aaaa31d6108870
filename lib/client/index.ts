// `rather/client`, for browsers, React Native, Node and Workers.
import { createTransport, type TransportOptions } from "./transport.ts";
import type { Input, Reply, Route } from "./types.ts";
import { createUser, type UserClient, type UserOptions } from "./user.ts";

export { moveSlider } from "../sliders/coupling.ts";
export type { Action } from "./queue.ts";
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
  const { storage, onRefused } = options;
  const send = createTransport(options);
  return {
    call: async (route, ...[input]) => (await send(route, input ?? ({} as never))).reply,
    user: (model, user, own) => createUser(send, { model, user }, { storage, onRefused, ...own }),
  };
}
