import type { VNode } from "preact";
import type { FileColumn } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { type Attribute, formatValue } from "../text/values.ts";
import { Select } from "../ui/fields.tsx";
import { Panel } from "../ui/panel.tsx";
import { Table } from "../ui/table.tsx";
import { type Directions, isTaken, type Plan, type Report } from "./plan.ts";

const USES = [
  ["", "Detect"],
  ["categories", "Category"],
  ["ignore", "Leave out"],
] as const;
const ENDS = [
  ["", "Learn it"],
  ["higher", "Higher"],
  ["lower", "Lower"],
] as const;
const BOOLEAN_ENDS = [ENDS[0], ["higher", "Yes"], ["lower", "No"]] as const;

function summarize(attribute: Attribute): string {
  if (attribute.type === "boolean") return "Yes or no";
  if (attribute.type === "category") return attribute.values?.join(", ") ?? "Any text";
  if (attribute.type === "tags") return "Tags";
  return attribute.range?.map((end) => formatValue(end as number, attribute)).join(" to ") ?? "";
}

interface Props {
  readonly report: Report;
  readonly plan: Plan;
  readonly directions: Directions;
  readonly onPlan: (plan: Plan) => void;
  readonly onDirections: (directions: Directions) => void;
}

export function Columns({ report, plan, directions, onPlan, onDirections }: Props): VNode {
  const isFixed = isTaken(plan.model);
  const { ignore = [], categories = [] } = plan.options;

  function setUse(header: string, use: (typeof USES)[number][0]): void {
    const without = (headers: string[]): string[] => headers.filter((each) => each !== header);
    const options = { ...plan.options, ignore: without(ignore), categories: without(categories) };
    if (use) options[use].push(header);
    onPlan({ ...plan, options });
  }

  function toCells({ header, role, name, reason }: FileColumn): (VNode | string | false)[] {
    const attribute = report.attributes?.find((each) => role === "attribute" && each.name === name);
    const use = ignore.includes(header)
      ? "ignore"
      : categories.includes(header)
        ? "categories"
        : "";
    return [
      <div key="column">
        <b>{header}</b>{" "}
        <span class={attribute ? "badge accent" : "badge"}>{toWords(attribute?.type ?? role)}</span>
        <p>{attribute ? summarize(attribute) : reason}</p>
      </div>,
      attribute && attribute.type !== "category" && !isFixed ? (
        <Select
          label={`Better end of ${header}`}
          isBare
          options={attribute.type === "boolean" ? BOOLEAN_ENDS : ENDS}
          value={directions.get(name) ?? ""}
          onChange={(end) => onDirections(new Map(directions).set(name, end || undefined))}
        />
      ) : (
        toWords(attribute?.better ?? "")
      ),
      !isFixed && (role === "attribute" || role === "ignored") && header !== "" && (
        <Select
          label={`Use of ${header}`}
          isBare
          options={USES}
          value={use}
          onChange={(to) => setUse(header, to)}
        />
      ),
    ];
  }

  return (
    <Panel
      title={isFixed ? "Attributes" : "Proposed attributes"}
      note={
        isFixed
          ? `“${plan.model}” exists, so the file is read against its attributes and added to it.`
          : "Say which end is better where everyone agrees. It saves questions."
      }
    >
      <Table
        title="Columns"
        headers={["Column", "Better end", "Use"]}
        rows={(report.columns ?? []).map((column, key) => ({ key, cells: toCells(column) }))}
      />
    </Panel>
  );
}
