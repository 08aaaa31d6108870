// One request, sent until it gets a lasting reply. It uses only what React Native has too.
import type { Input, Problem, Reply, Route } from "./types.ts";

export interface TransportOptions {
  /** The deployment's origin, such as `https://rather.example.com`. */
  readonly url: string;
  /** A project's key, on a server. */
  readonly key?: string;
  /** Fetches a device token for this user from your server. It is called again whenever one is refused. */
  readonly token?: (about: { model: string; user: string }) => string | Promise<string>;
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Further tries after a network failure, a 429 or a 5xx. 4 by default. */
  readonly retries?: number;
  /** Milliseconds before the first of those. It doubles each time. 200 by default. */
  readonly backoff?: number;
  /** Milliseconds that a try may take. 30,000 by default. */
  readonly timeout?: number;
  /** Lets a nearby replica serve reads, which may then lack others' writes. By default, only with `token`. */
  readonly replicas?: boolean;
}

/** A refusal by the service, or with status 0 a failure to reach it. */
export class RatherError extends Error {
  readonly status: number;
  readonly problem: Partial<Problem>;
  /** Set if a list of items failed while its parts were being stored: how many of the first are. */
  declare stored?: number;

  constructor(status: number, problem: Partial<Problem>, cause?: unknown) {
    super(problem.detail ?? `Rather replied with status ${status}.`, { cause });
    this.name = "RatherError";
    this.status = status;
    this.problem = problem;
  }

  /** Whether the same request may succeed later, with nothing changed. */
  get isTransient(): boolean {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

interface Exchange<R extends Route> {
  /** Undefined after a 304. A CSV comes as text. */
  readonly reply: Reply<R>;
  readonly headers: Headers;
}

/** Called just before each try. */
export type ExtraHeaders = (isRetry: boolean) => Record<string, string> | undefined;

export type Send = <R extends Route>(
  route: R,
  input: Input<R>,
  headers?: ExtraHeaders,
) => Promise<Exchange<R>>;

interface AnyInput {
  readonly path?: Record<string, string>;
  readonly query?: Record<string, unknown>;
  readonly body?: unknown;
  readonly csv?: unknown;
}

const BOOKMARK = "Rather-Bookmark";

/** Ids need only differ within one user, and React Native has no `crypto`. */
export function newId(): string {
  const random = (): string => Math.random().toString(36).slice(2);
  return Date.now().toString(36) + random() + random();
}

export function withId<T extends { id?: string }>(answer: T): T & { id: string } {
  return { ...answer, id: answer.id ?? newId() };
}

/** A URL would drop these, and so reach another route: undoing ".." would erase the user. */
export function checkId(id: string | undefined, name: string): string {
  if (!id || id === "." || id === "..") throw new TypeError(`"${id}" cannot be the ${name}.`);
  return id;
}

function toTarget(template: string, { path = {}, query = {} }: AnyInput): string {
  const search = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${name}=${encodeURIComponent(String(each))}`),
  );
  const filled = template.replace(/{(\w+)}/g, (_, name) =>
    encodeURIComponent(checkId(path[name], name)),
  );
  return search.length > 0 ? `${filled}?${search.join("&")}` : filled;
}

/** A proxy or a hotspot may reply in JSON too, which must pass for neither a receipt nor a refusal. */
function isFromRather(headers: Headers): boolean {
  return /\bd1;dur=/.test(headers.get("Server-Timing") ?? "") || headers.has(BOOKMARK);
}

export function createTransport(options: TransportOptions): Send {
  const { url, key, token, retries = 4, backoff = 200, timeout = 30_000 } = options;
  const { replicas = Boolean(token) } = options;
  /** By database. Bookmarks sort by age, so replies may come in any order. */
  const bookmarks = new Map<string, string>();
  /** By model and user. Requests that are refused together share one new token. */
  const tokens = new Map<string, Promise<string>>();

  /** Gives the reply or the failure of one try. */
  async function attempt(
    target: string,
    init: RequestInit,
    { model = "", user = "" }: Record<string, string>,
    extraHeaders: () => ReturnType<ExtraHeaders>,
  ) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeout);
    const owner = JSON.stringify([model, user]);
    const fetching = token && (tokens.get(owner) ?? (async () => token({ model, user }))());
    if (fetching) tokens.set(owner, fetching);
    let isSpent = true;
    try {
      const timedOut = new Promise<undefined>((resolve) =>
        abort.signal.addEventListener("abort", () => resolve(undefined)),
      );
      const bearer = fetching ? await Promise.race([fetching, timedOut]) : key;
      if (fetching && !/^\S+$/.test(bearer?.trim() ?? ""))
        throw new Error("`token` gave no token.");
      isSpent = false;
      const headers: Record<string, string> = {
        ...(init.headers as Record<string, string>),
        ...extraHeaders(),
        Authorization: `Bearer ${bearer?.trim()}`,
      };
      if (bookmarks.size > 0) headers[BOOKMARK] = [...bookmarks.values()].join();
      const response = await (options.fetch ?? fetch)(target, {
        ...init,
        headers,
        signal: abort.signal,
      });
      const { status, ok } = response;
      const text = await response.text();
      // Erasing a user ends their tokens.
      const hasErased = ok && init.method === "DELETE" && /\/users\/[^/]+$/.test(target);
      isSpent = status === 401 || status === 403 || hasErased;
      if (!isFromRather(response.headers)) {
        if (status >= 500) return new RatherError(status, {});
        throw new Error(`The reply, with status ${status}, is not from Rather.`);
      }
      const isJson = response.headers.get("Content-Type")?.includes("json");
      const reply = isJson && status !== 304 ? JSON.parse(text) : text || undefined;
      if (!ok && status !== 304) return new RatherError(status, isJson ? reply : {});
      for (const pair of response.headers.get(BOOKMARK)?.split(",") ?? []) {
        const [name] = pair.split(":");
        if (replicas && pair > (bookmarks.get(name) ?? "")) bookmarks.set(name, pair);
      }
      return { reply, headers: response.headers };
    } catch (cause) {
      return new RatherError(0, { detail: `Rather could not be reached: ${cause}` }, cause);
    } finally {
      clearTimeout(timer);
      if (isSpent && tokens.get(owner) === fetching) tokens.delete(owner);
    }
  }

  return async (route, input: AnyInput, extraHeaders) => {
    const [method, template] = route.split(" ");
    const target = url.replace(/\/$/, "") + toTarget(template, input);
    const headers: Record<string, string> = {};
    let { body, csv } = input;
    // These two make a try that is repeated count once.
    if (route.endsWith("{user}/answers") && body)
      body = Array.isArray(body) ? body.map(withId) : withId(body);
    if (/^POST .*(keys|projects)$/.test(route)) headers["Idempotency-Key"] = newId();
    if (csv !== undefined || body)
      headers["Content-Type"] = csv !== undefined ? "text/csv" : "application/json";
    const init = { method, headers, body: (csv as string | undefined) ?? JSON.stringify(body) };
    for (let tries = 0, mayRenew = Boolean(token); ; ) {
      const result = await attempt(target, init, input.path ?? {}, () => extraHeaders?.(tries > 0));
      if (!(result instanceof RatherError)) return result;
      // A bookmark may be the cause. Without one, a read goes to the primary, which is always right.
      bookmarks.clear();
      const wait = 1000 * (result.problem.retryAfter ?? 0);
      if (result.status === 401 && mayRenew) mayRenew = false;
      else if (!result.isTransient || tries >= retries || wait > timeout) throw result;
      else {
        const pause = backoff * 2 ** tries++ * (0.5 + Math.random());
        await new Promise((resolve) => setTimeout(resolve, pause + wait));
      }
    }
  };
}
