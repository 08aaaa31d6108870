// Sending a file through the client, with word of how much has gone.
import type { Client } from "../../../lib/client/index.ts";
import { connect } from "../api/session.ts";

/** The largest file may take minutes on a slow line. */
const TIMEOUT_MILLISECONDS = 10 * 60_000;

export type OnProgress = (share: number) => void;

/** `fetch` tells nothing of an upload's progress, and XMLHttpRequest does. */
function send(url: string, init: RequestInit, onProgress: OnProgress): Promise<Response> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(init.method ?? "POST", url);
    for (const [name, value] of new Headers(init.headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onload = () => {
      const lines = request.getAllResponseHeaders().trim().split("\r\n");
      const headers = lines.map((line) => line.split(/: (.*)/, 2) as [string, string]);
      resolve(new Response(request.responseText || null, { status: request.status, headers }));
    };
    request.onerror = request.onabort = () => reject(new Error("The upload was cut off."));
    init.signal?.addEventListener("abort", () => request.abort());
    onProgress(0);
    request.send(init.body as Blob);
  });
}

export function uploader(onProgress: OnProgress): Client {
  return connect({
    fetch: (url, init) => send(url, init, onProgress),
    timeout: TIMEOUT_MILLISECONDS,
  });
}
