import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { History } from "../ask/history.tsx";
import { useInterview } from "../ask/interview.ts";
import { Progress } from "../ask/progress.tsx";
import { Questions } from "../ask/questions.tsx";
import { LearnedCurves, useSolution } from "../ask/solution.tsx";
import { linkTo } from "../shell/route.ts";
import { sourceOf } from "../shell/subject.ts";
import { toWords } from "../text/names.ts";
import { toLength } from "../text/numbers.ts";
import { formatValue, readValue } from "../text/values.ts";
import { ContextPicker } from "../ui/context-picker.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Heading, Panel } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { isReader, TextSample } from "./sample.tsx";

function BestSetting({ learner }: { learner: Learner }): VNode {
  const { model, path, context, changes } = learner;
  const best = useQuery(
    () => call(`POST ${USER}/best`, { path, body: { context } }),
    [changes.value, context],
  );
  const copy = best.data && <CopyButton text={JSON.stringify(best.data.values)} />;
  return (
    <Panel title="Best so far" note="It moves less as Rather grows sure." tools={copy}>
      <Loaded query={best} rows={7}>
        {({ values }) => (
          <>
            {isReader(model.attributes) && <TextSample values={values} />}
            <ul class="importances">
              {model.attributes.map((attribute) => {
                const value = readValue({ values }, attribute);
                const [low, high] = (attribute.type === "number" && attribute.range) || [];
                return (
                  <li key={attribute.name}>
                    <span class="clip">{toWords(attribute.name)}</span>
                    {low === undefined || high === undefined ? (
                      <span />
                    ) : (
                      <span class="track">
                        <span
                          class="knob"
                          style={{ left: toLength((Number(value) - low) / (high - low)) }}
                        />
                      </span>
                    )}
                    <b>{formatValue(value, attribute)}</b>
                  </li>
                );
              })}
            </ul>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Tuning({ learner }: { learner: Learner }): VNode {
  const interview = useInterview(learner, { context: learner.context });
  const solution = useSolution(learner, learner.context);
  return (
    <div class="columns">
      <div class="panel first">
        <Progress learner={learner} standing={interview.standing} />
        <Questions learner={learner} interview={interview} />
      </div>
      <div class="side">
        <BestSetting learner={learner} />
      </div>
      <div class="stack">
        <LearnedCurves learner={learner} solution={solution} />
        <History learner={learner} contradicted={solution.data?.contradicted} />
      </div>
    </div>
  );
}

export function TuneView({ learner }: { learner: Learner }): VNode {
  const { model } = learner;
  const canTune =
    sourceOf(model) === "ranges" &&
    model.attributes.length > 0 &&
    model.attributes.every((each) => each.type !== "number" || each.range);
  const edit = (
    <a class="button" href={linkTo({ view: "model", model: model.id })}>
      See this model
    </a>
  );
  const ask = isReader(model.attributes) ? "Which is easier to read?" : "Which is better?";
  return (
    <>
      <Heading
        title="Tune"
        note={`${ask} Rather makes up each pair, and closes in on your setting.`}
        tools={canTune && <ContextPicker learner={learner} />}
      />
      {canTune ? (
        <Tuning learner={learner} />
      ) : (
        <div class="panel">
          <Empty icon="tune" title="No settings to tune" action={edit}>
            Tuning needs a model with no items and no layouts, and a range for each number. Pick one
            above.
          </Empty>
        </div>
      )}
    </>
  );
}
