// The key, and the one way that the console calls the API with it.
import { computed, signal } from "@preact/signals";
import {
  type Client,
  type ClientOptions,
  createClient,
  type Input,
  RatherError,
  type Reply,
  type Route,
} from "../../../lib/client/index.ts";
import { forgetRequests, recordRequest } from "../code/requests.ts";
import { forgetKept, recall, remember } from "./storage.ts";

export const key = signal(recall("sessionStorage", "key"));
/** Why the sign-in form is showing, unless the user asked for it. */
export const refusal = signal<string>();

export function signOut(reason?: string): void {
  forgetKept();
  forgetRequests();
  refusal.value = reason;
  key.value = undefined;
}

export function signIn(given: string): void {
  if (given === key.value) return;
  // Anything else cannot go in a header, and the browser's complaint might quote it.
  const isWellFormed = /^[!-~]+$/.test(given);
  signOut(
    isWellFormed ? undefined : "That does not look like a key. Check that you copied it all.",
  );
  if (!isWellFormed) return;
  remember("sessionStorage", "key", given);
  key.value = given;
}

/** Someone is watching, so a failure is shown after one more try and not after four. */
export function connect(options?: Partial<ClientOptions>): Client {
  return createClient({ url: location.origin, key: key.value, retries: 1, ...options });
}

const shared = computed(() => connect());

/** Signs out if the key is refused. */
export async function watched<T>(request: Promise<T>): Promise<T> {
  const used = key.peek();
  try {
    return await request;
  } catch (error) {
    if (error instanceof RatherError && error.status === 401 && key.peek() === used)
      signOut("That key was refused. It may have been revoked, or be another deployment's.");
    throw error;
  }
}

export function call<R extends Route>(
  route: R,
  input: Input<R>,
  client: Client = shared.peek(),
): Promise<Reply<R>> {
  return watched(client.call(route, input as never));
}

/** A call that the user made on purpose, which they can then copy as code. */
export async function act<R extends Route>(
  title: string,
  route: R,
  input: Input<R>,
  client?: Client,
): Promise<Reply<R>> {
  const reply = await call(route, input, client);
  recordRequest({ title, route, input });
  return reply;
}
