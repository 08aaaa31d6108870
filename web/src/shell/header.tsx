import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { models } from "../api/project.ts";
import { signOut } from "../api/session.ts";
import { CodeDrawer } from "../code/drawer.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { go, linkTo, route, VIEWS, type View } from "./route.ts";
import { suits } from "./subject.ts";
import { switchTheme } from "./theme.ts";

function Tabs({ model }: { model?: Model }): VNode {
  const carried = (view: View): string | undefined => {
    const takesAny = view === "data" || view === "project" || view === route.value.view;
    return model && (takesAny || suits(view, model)) ? model.id : undefined;
  };
  return (
    <nav aria-label="Views">
      {(Object.keys(VIEWS) as View[]).map((view) => (
        <a
          key={view}
          href={linkTo({ view, model: carried(view), layout: undefined })}
          aria-current={view === route.value.view ? "page" : undefined}
        >
          <Icon name={view} />
          {VIEWS[view]}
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
      {model && route.value.view !== "data" && (
        <div class="subject">
          <Select
            label="Model"
            options={models.value.map(({ id }) => [id, id])}
            value={model.id}
            onChange={(id) => go({ model: id, layout: undefined })}
          />
          <TextField label="User" value={route.value.user} onChange={(user) => go({ user })} />
        </div>
      )}
      <div class="tools">
        <button type="button" class="button" onClick={() => setShowsCode(true)}>
          <Icon name="code" />
          Code
        </button>
        <a
          class="button quiet"
          href="/docs/"
          target="_blank"
          rel="noopener"
          aria-label="API reference"
        >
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
