import type { VNode } from "preact";
import type { Solution } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { type Query, useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { Importances } from "../ui/importances.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";

export function useSolution({ path, changes }: Learner): Query<Solution> {
  return useQuery(() => call(`POST ${USER}/solve`, { path }), [changes.value]);
}

export function WhatMatters({ solution }: { solution: Query<Solution> }): VNode {
  return (
    <Panel title="What matters" note="Share of the score, with an 80% interval.">
      <Loaded query={solution} rows={5}>
        {(data) => <Importances importance={data.importance} ranges={data.importanceRange} />}
      </Loaded>
    </Panel>
  );
}
