// Where the console is. It lives in the address's fragment, which is never sent to a server.
import { batch, signal } from "@preact/signals";
import { signIn } from "../api/session.ts";

export const VIEWS = {
  ask: "Would you rather",
  tune: "Tune",
  compare: "Compare",
  layouts: "Layouts",
  insights: "Insights",
  model: "Model",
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
/** A name in the header that the address does not have yet. Links and answers go by it at once. */
export const typedUser = signal<string>();

export function linkTo(change: Partial<Route>): string {
  const user = typedUser.value?.trim() || route.value.user;
  const fields = Object.entries({ ...route.value, user, ...change });
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

export function go(change: Partial<Route>): void {
  location.hash = linkTo(change);
  readAddress();
}

/** Gives the user whose name the header shows, and moves to them. */
export function enterUser(): string {
  const typed = typedUser.value?.trim();
  batch(() => {
    // A link may just have changed the address, ahead of its event.
    if (typed !== undefined) readAddress();
    if (typed) go({ user: typed });
  });
  return route.value.user;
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
  batch(() => {
    typedUser.value = undefined;
    route.value = {
      view,
      model: fields.get("model") || undefined,
      user: fields.get("user") || FIRST_USER,
      layout: fields.get("layout") || undefined,
    };
  });
  document.title = `${VIEWS[view]} · Rather`;
}

export function followAddress(): void {
  readAddress();
  addEventListener("hashchange", readAddress);
}
