import type { VNode } from "preact";
import type { Solution } from "../../../lib/client/index.ts";
import type { Learner, Situation } from "../api/learner.ts";
import { type Query, useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { Curves, curvesOf } from "../plots/curves.tsx";
import { toWords } from "../text/names.ts";
import { Importances } from "../ui/importances.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";

/** Without a context, its importances are the average of them all. */
export function useSolution({ path, changes }: Learner, context?: Situation): Query<Solution> {
  return useQuery(
    () => call(`POST ${USER}/solve`, { path, body: { context } }),
    [changes.value, context],
  );
}

interface Props {
  readonly learner: Learner;
  readonly solution: Query<Solution>;
  readonly context?: Situation;
}

export function WhatMatters({ learner, solution, context }: Props): VNode | null {
  if (learner.model.attributes.length === 0) return null;
  const situation = context ? Object.values(context).map(toWords).join(", ") : "All contexts";
  const note = `${learner.context ? `${situation}. ` : ""}Share of the score, with an 80% interval.`;
  return (
    <Panel title="What matters" note={note}>
      <Loaded query={solution} rows={5}>
        {(data) => <Importances importance={data.importance} ranges={data.importanceRange} />}
      </Loaded>
    </Panel>
  );
}

export function LearnedCurves({ learner, solution }: Props): VNode | null {
  const curves = solution.data ? curvesOf(learner.model, solution.data, learner.context) : [];
  if (curves.length === 0) return null;
  return (
    <Panel title="Learned curves" note="Higher is liked more. The band is an 80% interval.">
      <Curves curves={curves} />
    </Panel>
  );
}
