// Where the console is. It lives in the address's fragment, which is never sent to a server.
import { signal } from "@preact/signals";
import { signIn } from "../api/session.ts";

export const VIEWS = {
  ask: "Would you rather",
  compare: "Compare",
  layouts: "Layouts",
  data: "Your data",
  project: "Project",
} as const;

export type View = keyof typeof VIEWS;

export interface Route {
  readonly view: View;
  readonly model?: string;
  readonly user: string;
  readonly layout?: string;
}

/** The user of the README's walk-through, so that curl and the console show the same answers. */
const FIRST_USER = "me";

export const route = signal<Route>({ view: "ask", user: FIRST_USER });

export function linkTo(change: Partial<Route>): string {
  const fields = Object.entries({ ...route.value, ...change });
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

export function go(change: Partial<Route>): void {
  location.hash = linkTo(change);
}

function readAddress(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  const key = fields.get("key");
  if (key !== null) {
    fields.delete("key");
    history.replaceState(null, "", `${location.pathname}#${fields}`);
    signIn(key);
  }
  const named = fields.get("view") ?? "";
  const view = Object.hasOwn(VIEWS, named) ? (named as View) : "ask";
  if (view !== route.value.view) scrollTo(0, 0);
  route.value = {
    view,
    model: fields.get("model") || undefined,
    user: fields.get("user") || FIRST_USER,
    layout: fields.get("layout") || undefined,
  };
  document.title = `${VIEWS[view]} · Rather`;
}

export function followAddress(): void {
  readAddress();
  addEventListener("hashchange", readAddress);
}
