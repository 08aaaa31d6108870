// Every option of an import. They need no report, so a file that cannot be read still has a way on.
import type { VNode } from "preact";
import { models } from "../api/project.ts";
import { toWords } from "../text/names.ts";
import { Check, Chip, Segments, Select, Suggestions, TextField } from "../ui/fields.tsx";
import { isNew, type Kind, type Plan } from "./plan.ts";
import { ROLES, statedUses, withUse } from "./uses.ts";

const KINDS = { catalog: "Catalog", study: "Study or ratings" };
const CHOICES: Record<string, Record<string, string>> = {
  delimiter: { comma: "Comma", semicolon: "Semicolon", tab: "Tab", pipe: "Pipe" },
  decimal: { point: "Point", comma: "Comma" },
  dates: { dmy: "Day first", mdy: "Month first" },
};
const TEXTS = { headerRow: "Header row", encoding: "Encoding", missing: "Gap marker" };
const OWN_TEXTS: Record<Kind, Record<string, string>> = {
  catalog: {},
  study: { study: "Study name", userPrefix: "User prefix", scale: "Scale", labels: "Labels" },
};
const ENCODINGS = ["utf-8", "windows-1250", "windows-1251", "windows-1252", "shift_jis", "gbk"];

interface Props {
  readonly plan: Plan;
  readonly headers: readonly string[];
  readonly hasTrouble: boolean;
  readonly onChange: (plan: Plan) => void;
}

export function Settings({ plan, headers, hasTrouble, onChange }: Props): VNode {
  const { kind, options, stated } = plan;
  const set = (name: string, value: string): void =>
    onChange({ ...plan, options: { ...options, [name]: value || undefined } });
  const field = (name: string, label: string) => ({
    label,
    value: String(options[name] ?? ""),
    onChange: (value: string) => set(name, value),
  });
  const flag = (name: string, label: string): VNode => (
    <Check
      label={label}
      value={!!options[name]}
      onChange={(isOn) => set(name, isOn ? "true" : "")}
    />
  );
  function setKind(to: Kind): void {
    // Each kind refuses the other's options.
    const shared = Object.entries(options).filter(([name]) => name in CHOICES || name in TEXTS);
    onChange({
      ...plan,
      kind: to,
      options: Object.fromEntries(shared),
      stated: [...stated, "kind"],
    });
  }
  function setModel(model: string): void {
    const others = { ...options, replace: undefined };
    if (model) onChange({ ...plan, model, options: others, stated: [...stated, "model"] });
  }
  return (
    <>
      <div class="row">
        <Segments label="Kind of file" options={KINDS} value={kind} onChange={setKind} />
        <TextField label="Into model" list="models" value={plan.model} onChange={setModel} />
        {kind === "catalog" && !isNew(plan) && flag("replace", "Delete items that the file lacks")}
        {statedUses(kind, options).map(({ header, label }) => (
          <Chip
            key={`${label} ${header}`}
            text={`${label}: ${header}`}
            onRemove={() => onChange({ ...plan, options: withUse(kind, options, header) })}
          />
        ))}
      </div>
      {/* It opens by itself, and only the user closes it. */}
      <details ref={(details) => void (hasTrouble && details?.setAttribute("open", ""))}>
        <summary>How to read the file</summary>
        <div class="options">
          {Object.entries(CHOICES).map(([name, choices]) => (
            <Select
              key={name}
              {...field(name, toWords(name))}
              options={[["", "Detect"], ...Object.entries(choices)]}
            />
          ))}
          {Object.entries({ ...TEXTS, ...OWN_TEXTS[kind] }).map(([name, label]) => (
            <TextField key={name} {...field(name, label)} list={`${name}-values`} />
          ))}
          {Object.entries(ROLES[kind]).map(([name, label]) => (
            <TextField key={name} {...field(name, `${label} column`)} list="headers" />
          ))}
          {kind === "catalog" && flag("generateIds", "Make ids from the cells")}
        </div>
      </details>
      <Suggestions id="models" values={models.value.map(({ id }) => id)} />
      <Suggestions id="headers" values={headers} />
      <Suggestions id="encoding-values" values={ENCODINGS} />
    </>
  );
}
