import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { models } from "../api/project.ts";
import { signOut } from "../api/session.ts";
import { CodeDrawer } from "../code/drawer.tsx";
import { Select } from "../ui/fields.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { go, linkTo, route, VIEWS, type View } from "./route.ts";
import { suits } from "./subject.ts";
import { switchTheme } from "./theme.ts";
import { UserField } from "./user-field.tsx";

/** What a phone's bar has room for. */
const SHORT: Partial<Record<View, string>> = { ask: "Rather", data: "Data" };
const OF_PROJECT: View[] = ["data", "project"];
const OF_MODEL: View[] = ["insights", "model"];

function Tabs({ model }: { model?: Model }): VNode {
  const carried = (view: View): string | undefined =>
    model && (view === route.value.view || suits(view, model)) ? model.id : undefined;
  return (
    <nav aria-label="Views">
      {(Object.keys(VIEWS) as View[]).map((view) => (
        <a
          key={view}
          href={linkTo({ view, model: carried(view), layout: undefined })}
          aria-label={VIEWS[view]}
          aria-current={view === route.value.view ? "page" : undefined}
        >
          <Icon name={view} />
          <span class={SHORT[view] && "long"}>{VIEWS[view]}</span>
          {SHORT[view] && <span class="short">{SHORT[view]}</span>}
        </a>
      ))}
    </nav>
  );
}

export function Header({ model }: { model?: Model }): VNode {
  const [showsCode, setShowsCode] = useState(false);
  return (
    <header class="top">
      <a class="brand" href={linkTo({ view: "ask" })}>
        <img src="/icon.svg" alt="" width={26} height={26} />
        Rather
      </a>
      {model && !OF_PROJECT.includes(route.value.view) && (
        <div class="subject">
          <Select
            label="Model"
            options={models.value.map(({ id }) => [id, id])}
            value={model.id}
            onChange={(id) => go({ model: id, layout: undefined })}
          />
          {!OF_MODEL.includes(route.value.view) && <UserField />}
        </div>
      )}
      <div class="tools">
        <button type="button" class="button" onClick={() => setShowsCode(true)}>
          <Icon name="code" />
          Code
        </button>
        <a class="button quiet" href="/docs/" aria-label="API reference">
          <Icon name="book" />
          <span class="roomy">API reference</span>
        </a>
        <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
        <IconButton icon="leave" label="Sign out" onClick={() => signOut()} />
      </div>
      <Tabs model={model} />
      {showsCode && <CodeDrawer onClose={() => setShowsCode(false)} />}
    </header>
  );
}
