import type { VNode } from "preact";
import type { FileColumn } from "../../../lib/client/index.ts";
import { BetterEnd } from "../model/better-end.tsx";
import { linkTo } from "../shell/route.ts";
import { toWords } from "../text/names.ts";
import { summarize } from "../text/values.ts";
import { Select } from "../ui/fields.tsx";
import { Panel } from "../ui/panel.tsx";
import { Table } from "../ui/table.tsx";
import { isNew, type Plan, type Report, withDirections } from "./plan.ts";
import { statedUses, usesOf, withUse } from "./uses.ts";

interface Props {
  readonly report: Report;
  readonly plan: Plan;
  readonly onPlan: (plan: Plan) => void;
}

export function Columns({ report, plan, onPlan }: Props): VNode {
  const { kind, options, directions, model } = plan;
  const isFresh = isNew(plan);
  const attributes = isFresh ? withDirections(plan, report.attributes) : (report.attributes ?? []);
  const stated = statedUses(kind, options);

  function toCells({ header, role, name, reason }: FileColumn): (VNode | string | false)[] {
    const attribute = attributes.find((each) => role === "attribute" && each.name === name);
    return [
      <div key="column">
        <b>{header}</b>{" "}
        <span class={attribute ? "badge accent" : "badge"}>{toWords(attribute?.type ?? role)}</span>
        <p>{attribute ? summarize(attribute) : reason}</p>
      </div>,
      // The order of a category's values is the file's, so it says nothing of which is better.
      attribute && attribute.type !== "category" && isFresh ? (
        <BetterEnd
          name={header}
          attribute={attribute}
          onChange={(end) => onPlan({ ...plan, directions: [...directions, [name, end]] })}
        />
      ) : (
        toWords(attribute?.better ?? "")
      ),
      header !== "" && (
        <Select
          label={`Use of ${header}`}
          isBare
          options={[["", "Detect"], ...usesOf(kind, isFresh)]}
          value={stated.find((each) => each.header === header)?.use ?? ""}
          onChange={(use) => onPlan({ ...plan, options: withUse(kind, options, header, use) })}
        />
      ),
    ];
  }

  const edit = (
    <a class="button" href={linkTo({ view: "model", model })}>
      Edit attributes
    </a>
  );
  return (
    <Panel
      title={isFresh ? "Proposed attributes" : "Attributes"}
      note={
        isFresh
          ? "Say which end is better where everyone agrees. It saves questions."
          : `The file is read against those of “${model}”. It stays here while you edit them.`
      }
      tools={!isFresh && edit}
    >
      <Table
        title="Columns"
        headers={["Column", "Better end", "Use"]}
        rows={(report.columns ?? []).map((column, key) => ({ key, cells: toCells(column) }))}
      />
    </Panel>
  );
}
