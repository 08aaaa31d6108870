import type { VNode } from "preact";
import { models } from "../api/project.ts";
import { Heading } from "../ui/panel.tsx";
import { Empty } from "../ui/states.tsx";
import { linkTo, route, VIEWS } from "./route.ts";

export function ImportLink(): VNode {
  return (
    <a class="button primary" href={linkTo({ view: "data" })}>
      Import a CSV
    </a>
  );
}

export function NoModel(): VNode {
  const { view, model } = route.value;
  const seeAll = (
    <a class="button" href={linkTo({ view: "project", model: undefined })}>
      See the project's models
    </a>
  );
  return (
    <>
      <Heading title={VIEWS[view]} />
      <div class="panel">
        {models.value.length === 0 ? (
          <Empty icon="data" title="No models yet" action={<ImportLink />}>
            A model is one kind of decision, such as which phone to buy. Rather can make one from a
            spreadsheet of your items.
          </Empty>
        ) : (
          <Empty icon="alert" title="No such model" action={seeAll}>
            This project has no model named “{model}”.
          </Empty>
        )}
      </div>
    </>
  );
}
