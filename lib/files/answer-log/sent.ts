import type { Answer } from "../../answers/index.ts";
import { chancesOf } from "../../model/context.ts";
import type { SeenOption } from "../../model/options.ts";
import { keyed } from "../../model/weights.ts";
import type { FileModel } from "../columns/plan.ts";

/** A logged answer as it could be sent again. A slider move is then made anew, and a critique loses its layout. */
export function toSent(answer: Answer, { attributes, contexts }: FileModel): object {
  const restore = (option: SeenOption): object => {
    const missing = attributes
      .map(({ name }) => name)
      .filter((name) => !Object.hasOwn(option.values, name));
    return "whole" in option || missing.length === 0 ? option : { ...option, missing };
  };
  const situations = contexts?.map((each) => [
    each.name,
    answer.context?.[each.name] ?? keyed(each.values, chancesOf(each, undefined)),
  ]);
  const common = {
    id: answer.id,
    type: answer.type,
    context: situations && Object.fromEntries(situations),
  };
  if ("options" in answer) return { ...answer, ...common, options: answer.options.map(restore) };
  if ("item" in answer) return { ...answer, ...common, item: restore(answer.item) };
  if ("before" in answer)
    return { ...common, before: restore(answer.before), after: restore(answer.after) };
  return "to" in answer ? { ...common, attribute: answer.attribute, to: answer.to } : common;
}
