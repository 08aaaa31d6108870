import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Logged, optionsOf, type Shown } from "../api/answers.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { nameOf, toWords } from "../text/names.ts";
import { formatCount } from "../text/numbers.ts";
import { Confirm } from "../ui/dialog.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Panel } from "../ui/panel.tsx";
import { useAction } from "../ui/toast.tsx";
import { describe, describeContext } from "./describe.ts";

const SHOWN = { first: 6, more: 50 };

/** The log keeps no `meta`. Ranking its items brings all their names in one request. */
function useNames(learner: Learner, answers: readonly Logged[]): (option: Shown) => string {
  const items = [...new Set(answers.flatMap(optionsOf).flatMap(({ id }) => id ?? []))];
  const hasCatalog = learner.model.itemCount > 0;
  const { data } = useQuery(async () => {
    if (!hasCatalog || items.length === 0) return undefined;
    const body = { items, context: learner.context.value };
    const ranking = await call(`POST ${USER}/rank`, { path: learner.path, body });
    return new Map(ranking.items.map((item) => [item.id, nameOf(item)]));
  }, [items]);
  return (option) => {
    const { id = "an unnamed option" } = option;
    if ("whole" in option) return `Screen with ${toWords(id).toLowerCase()}`;
    return data?.get(id) ?? (hasCatalog ? id : toWords(id));
  };
}

interface Props {
  readonly learner: Learner;
  readonly contradicted?: readonly string[];
}

export function History({ learner, contradicted = [] }: Props): VNode {
  const [count, setCount] = useState(SHOWN.first);
  const [run] = useAction();
  const log = learner.log.value;
  // A likely slip stays in view however old it is.
  const shown = log.filter(({ id }, at) => at >= log.length - count || contradicted.includes(id));
  const name = useNames(learner, shown);
  const startOver = (
    <Confirm
      verb="Start over"
      question={`Erase “${learner.path.user}”?`}
      onConfirm={() => learner.erase()}
    >
      This deletes their {formatCount(log.length, "answer")} in this model, and all that was
      learned.
    </Confirm>
  );
  return (
    <Panel
      title="History"
      note={log.length === 0 && "No answers yet. Each one shows here, and any can be undone."}
      tools={log.length > 0 && startOver}
    >
      {log.length > 0 && (
        <ol class="history">
          {shown.toReversed().map((answer) => {
            const [lead, rest] = describe(answer, name);
            return (
              <li key={answer.id}>
                <p>
                  <b>{lead}</b> {rest}
                </p>
                {answer.context && <span class="badge">{describeContext(answer)}</span>}
                {contradicted.includes(answer.id) && (
                  <span class="badge warn" title="The learned weights go against this answer.">
                    Contradicted
                  </span>
                )}
                <IconButton
                  icon="undo"
                  label={`Undo: ${lead} ${rest}`}
                  onClick={() => run(() => learner.undo(answer.id))}
                />
              </li>
            );
          })}
        </ol>
      )}
      {shown.length < log.length && (
        <button type="button" class="button quiet" onClick={() => setCount(count + SHOWN.more)}>
          Show earlier answers
        </button>
      )}
    </Panel>
  );
}
