import type { Logged, Shown } from "../api/answers.ts";
import { toWords } from "../text/names.ts";

/** An answer in a few words: what won, in bold, and then the rest. */
export function describe(answer: Logged, name: (option: Shown) => string): [string, string] {
  switch (answer.type) {
    case "choice": {
      const { options, chosen } = answer;
      const others = options.filter((_, place) => place !== chosen).map(name);
      return [chosen === null ? "Nothing" : name(options[chosen]), `over ${others.join(", ")}`];
    }
    case "click":
      return [
        name(answer.options[answer.chosen ?? 0]),
        `clicked, in a list of ${answer.options.length}`,
      ];
    case "like":
    case "dislike":
      return [name(answer.item), `${answer.type}d`];
    case "rating":
      return [name(answer.item), `rated ${answer.value} of ${answer.scale[1]}`];
    case "ranking": {
      const [best, ...others] = answer.options.map(name);
      return [best, `then ${others.join(", then ")}`];
    }
    case "tie":
      return ["Tie", `between ${answer.options.map(name).join(" and ")}`];
    case "skip":
      return ["Skipped", answer.options.map(name).join(" or ")];
    case "critique": {
      const where = answer.node ? ` for ${toWords(answer.node)}` : "";
      return [name(answer.after), `in place of ${name(answer.before)}${where}`];
    }
    case "slider":
      return [toWords(answer.attribute), `moved to ${Math.round(answer.to)}`];
    case "slider-reset":
      return ["Sliders", "reset"];
  }
}

export function describeContext({ context = {} }: Logged): string {
  const parts = Object.values(context).map((value) =>
    typeof value === "string"
      ? toWords(value)
      : Object.keys(value)
          .filter((each) => value[each] > 0)
          .map(toWords)
          .join(" or "),
  );
  return parts.join(", ");
}
