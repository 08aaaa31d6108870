// A passage, set as a reader's five settings say.
import type { VNode } from "preact";
import type { InlineOption } from "../../../lib/client/index.ts";
import type { Attribute } from "../text/values.ts";

const SETTINGS = ["size", "spacing", "weight", "contrast", "warmth"] as const;
type Colour = readonly number[];

const PAPER = { cool: [250, 252, 255], warm: [246, 230, 196] };
const REGULAR = 400;
/** How much a stroke thickens, in ems, for each unit of weight. */
const STROKE = 0.00012;

export function isReader(attributes: readonly Attribute[]): boolean {
  return SETTINGS.every((name) =>
    attributes.some((each) => each.name === name && each.type === "number"),
  );
}

/** WCAG's relative luminance, with the sRGB curve. */
function luminanceOf(colour: Colour): number {
  const [red, green, blue] = colour.map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The grey that has this contrast ratio against the paper, or as near as black comes. */
function inkOn(paper: Colour, contrast: number): Colour {
  const luminance = Math.max(0, (luminanceOf(paper) + 0.05) / contrast - 0.05);
  return Array(3).fill(Math.max(0, Math.floor(255 * (1.055 * luminance ** (1 / 2.4) - 0.055))));
}

export function TextSample({ values }: { values: InlineOption["values"] }): VNode {
  const [size, spacing, weight, contrast, warmth] = SETTINGS.map((name) => Number(values[name]));
  const paper = PAPER.cool.map((cool, at) =>
    Math.round(cool + ((PAPER.warm[at] - cool) * warmth) / 100),
  );
  const style = {
    fontSize: `${size}px`,
    lineHeight: String(spacing),
    // Many fonts have only two weights. A stroke shows those between in any font.
    WebkitTextStrokeWidth: `${Math.max(0, weight - REGULAR) * STROKE}em`,
    color: `rgb(${inkOn(paper, contrast)})`,
    background: `rgb(${paper})`,
  };
  return (
    <div class="sample" style={style}>
      <p>
        The ferry left at six, before the bakery had opened. From the upper deck she watched the
        harbour shrink to a row of lamps, then to a smudge, and then she took out her book. By the
        second chapter the sun was up, and the island lay ahead, low and green, with its one road
        climbing from the pier to the school.
      </p>
    </div>
  );
}
