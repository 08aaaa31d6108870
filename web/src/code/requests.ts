import { signal } from "@preact/signals";

export interface SentRequest {
  readonly title: string;
  readonly route: string;
  readonly input: {
    readonly path?: Record<string, string>;
    readonly query?: object;
    readonly body?: unknown;
    readonly csv?: unknown;
  };
}

const KEPT = 20;

/** What the user did lately, newest first. */
export const requests = signal<readonly SentRequest[]>([]);

export function recordRequest(request: SentRequest): void {
  requests.value = [request, ...requests.value].slice(0, KEPT);
}

export function forgetRequests(): void {
  requests.value = [];
}
