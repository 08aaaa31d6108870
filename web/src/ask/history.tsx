import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { InlineOption } from "../../../lib/client/index.ts";
import { type Logged, optionsOf, type Shown } from "../api/answers.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { nameOf, toWords } from "../text/names.ts";
import { formatCount } from "../text/numbers.ts";
import { type Attribute, formatValue, readValue } from "../text/values.ts";
import { Confirm } from "../ui/dialog.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Panel } from "../ui/panel.tsx";
import { attempt } from "../ui/toast.tsx";
import { describe, describeContext } from "./describe.ts";

const SHOWN = { first: 6, more: 50 };

/** An option with no id is called by this many of its values. */
const NAMING_VALUES = 3;

type Namer = (option: Shown, among: readonly Shown[]) => string;

/** Ranking the log's items brings all their names in one request. */
function useNames(learner: Learner, answers: readonly Logged[]): Namer {
  const { model, names, path, context } = learner;
  const ids = new Set(answers.flatMap(optionsOf).flatMap(({ id }) => id ?? []));
  const hasCatalog = model.itemCount > 0;
  useQuery(async () => {
    const items = [...ids].filter((id) => !names.has(id));
    if (!hasCatalog || items.length === 0) return;
    const ranking = await call(`POST ${USER}/rank`, { path, body: { items, context } });
    for (const item of ranking.items) names.set(item.id ?? "", nameOf(item));
  }, [[...ids]]);
  return (option, among) => {
    const { id } = option;
    if ("whole" in option) return `Screen with ${toWords(id ?? "a change").toLowerCase()}`;
    if (id !== undefined) return names.get(id) ?? (hasCatalog ? id : toWords(id));
    const textIn = (each: Shown, attribute: Attribute): string =>
      formatValue(readValue(each as InlineOption, attribute), attribute);
    const telling = model.attributes.filter(
      (each) =>
        among.length === 1 || among.some((other) => textIn(other, each) !== textIn(option, each)),
    );
    const values = telling
      .slice(0, NAMING_VALUES)
      .map((each) => `${toWords(each.name)} ${textIn(option, each)}`);
    return values.join(" · ") + (telling.length > NAMING_VALUES ? " …" : "") || "An option";
  };
}

interface Props {
  readonly learner: Learner;
  readonly contradicted?: readonly string[];
}

export function History({ learner, contradicted = [] }: Props): VNode {
  const [count, setCount] = useState(SHOWN.first);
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
            const [lead, rest] = describe(answer, (option) => name(option, optionsOf(answer)));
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
                  onClick={() => attempt(learner.undo(answer.id))}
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
