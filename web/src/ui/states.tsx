// What a view shows when it has nothing else to: empty, loading or failed.
import type { ComponentChildren, VNode } from "preact";
import { RatherError } from "../../../lib/client/index.ts";
import type { Query } from "../api/query.ts";
import { Icon, type IconName } from "./icon.tsx";

interface EmptyProps {
  readonly icon: IconName;
  readonly title: string;
  readonly children: ComponentChildren;
  readonly action?: ComponentChildren;
}

export function Empty({ icon, title, children, action }: EmptyProps): VNode {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action && <div class="row">{action}</div>}
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }): VNode {
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}

export function explain(error: Error): string {
  const isUnreachable = error instanceof RatherError && error.status === 0;
  return isUnreachable ? "Rather could not be reached. Check that it is running." : error.message;
}

interface NoticeProps {
  readonly kind: "bad" | "warn" | "accent";
  readonly action?: { readonly label: string; readonly run: () => void };
  readonly children: ComponentChildren;
}

export function Notice({ kind, action, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${kind}`} role={kind === "bad" ? "alert" : "status"}>
      <Icon name="alert" />
      <p>{children}</p>
      {action && (
        <button type="button" class="button" onClick={action.run}>
          {action.label}
        </button>
      )}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): VNode {
  return (
    <Notice kind="bad" action={{ label: "Try again", run: retry }}>
      {explain(error)}
    </Notice>
  );
}

interface LoadedProps<T> {
  readonly query: Query<T>;
  /** Of the skeleton, so that the page does not jump when the data comes. */
  readonly rows?: number;
  readonly children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ query, rows, children }: LoadedProps<T>): ComponentChildren {
  if (query.error && !query.isLoading) return <Failure error={query.error} retry={query.reload} />;
  return query.data === undefined ? <Skeleton rows={rows} /> : children(query.data);
}
