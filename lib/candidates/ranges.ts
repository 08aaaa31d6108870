// Options for a model that has no items: settings made up from its ranges and values.
import type { Field } from "../attributes/kind.ts";
import { pieceOf, scoreAt } from "../math/curve.ts";
import { type Random, randomIndex, shuffle } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import { Catalog } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import { blockShares, type Encoding, knotsOf, scoreCurve } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";
import { describeCurves } from "../model/weights.ts";
import { type Path, Problem } from "../problem.ts";
import { type Condition, cellTest } from "./filter.ts";
import { allOf, type Candidates, stepFrom } from "./select.ts";

/** Of a range: the least that a setting with no `step` is moved by, and how far it keeps from a strict bound. */
const FINEST = 1e-3;
/** Even a straight line is offered at this many settings. */
const FEWEST_SETTINGS = 17;

/** The cells worth trying: a curve is highest at a knot or a bound, or at the `step` beside one. */
function settingsOf(encoding: Encoding, conditions: readonly Condition[], path: Path): number[] {
  const { field, ends, name } = encoding;
  const [low, high] = ends;
  const step = field.step || 10 ** Math.floor(Math.log10(FINEST * (high - low)));
  const bounds = conditions.flatMap((each) => Object.values(each).flat().map(field.toCell));
  const even = Array.from(
    { length: FEWEST_SETTINGS },
    (_, part) => low + ((high - low) * part) / (FEWEST_SETTINGS - 1),
  );
  const onStep = (cell: number, offset: number): number =>
    stepFrom(field.origin, step, Math.round((cell - field.origin) / step) + offset);
  const tests = conditions.map((condition) => cellTest(field, condition));
  const cells = [
    ...[...even, ...knotsOf(encoding)].map((cell) => onStep(cell, 0)),
    ...[low, high, ...bounds].flatMap((cell) => {
      const near = [field.step ? onStep(cell, 0) : cell, onStep(cell, -1), onStep(cell, 1)];
      return (
        near.find((each) => each >= low && each <= high && tests.every((test) => test(each))) ?? []
      );
    }),
  ].filter((cell) => cell >= low && cell <= high && tests.every((test) => test(cell)));
  if (cells.length > 0) return [...new Set(cells)].sort((left, right) => left - right);
  const { type } = field.attribute;
  const steps = field.step ? ` in steps of ${field.step}` : "";
  const among = type === "number" ? `from ${low} to ${high}${steps}` : "among its values";
  const near = conditions.length > 1 ? ' that "near" allows too' : "";
  throw new Problem("invalid", `leaves no setting ${among}${near}`, [...path, "where", name]);
}

/** The settings that `where` and `near` leave. */
export class Settings {
  readonly #model: Model;
  readonly #cells: number[][];
  readonly #pieces: number[][];

  constructor(model: Model, conditions: readonly [Field, Condition][], path: Path) {
    this.#model = model;
    this.#cells = model.encodings.map((encoding) =>
      settingsOf(
        encoding,
        conditions.flatMap(([field, each]) => (field === encoding.field ? each : [])),
        path,
      ),
    );
    this.#pieces = model.encodings.map((encoding, at) =>
      this.#cells[at].map((cell) => pieceOf(knotsOf(encoding), cell)),
    );
  }

  peak(weights: Vector, context: Context | undefined): number[] {
    return this.#cells.map((_, index) => this.#peakOf(index, weights, context));
  }

  toCatalog(settings: readonly number[][]): Catalog {
    const { definition, encodings } = this.#model;
    const options = settings.map((cells) => ({
      values: Object.fromEntries(
        encodings.map(({ name, field }, at) => [name, field.toValue(cells[at])]),
      ),
    }));
    return Catalog.of(definition.attributes, options);
  }

  /**
   * The best setting for each of the `tastes`, and then a fair sample. An attribute with a better
   * end would always be at it, and so teach nothing: it is drawn at random. So is every number where
   * the population wants them all at an end, as in a study of times and fares.
   *
   * The tastes after the first come in pairs. Each pair leaves the first one's setting in at most
   * `moved` attributes.
   */
  candidates(
    tastes: readonly Vector[],
    { size, moved = Infinity }: { size: number; moved?: number },
    context: Context | undefined,
    random: Random,
  ): Candidates {
    const { encodings, prior } = this.#model;
    const isTradeoff = prior.isFitted && !describeCurves(this.#model, prior.weights).ideal;
    const isDrawn = encodings.map(
      ({ field: { attribute } }) => attribute.better || (isTradeoff && attribute.type === "number"),
    );
    const best = this.peak(tastes[0], context);
    let moving = [...best.keys()];
    const peaks = tastes.map((weights, taste) => {
      if (taste % 2 === 1 && moved < best.length)
        moving = shuffle([...best.keys()], random).slice(0, moved);
      const cells = [...best];
      for (const at of moving) cells[at] = this.#peakOf(at, weights, context);
      return cells.map((cell, at) => (isDrawn[at] ? this.#anyOf(at, random) : cell));
    });
    const sample = Array.from({ length: size - peaks.length }, () =>
      best.map((_, at) => this.#anyOf(at, random)),
    );
    return { ...allOf(this.toCatalog([...peaks, ...sample])), sampleFrom: peaks.length };
  }

  /** Of cells that score the same, the one nearest the middle. */
  #peakOf(index: number, weights: Vector, context: Context | undefined): number {
    const encoding = this.#model.encodings[index];
    const curve = scoreCurve(encoding, weights, blockShares(encoding, context));
    const [cells, pieces] = [this.#cells[index], this.#pieces[index]];
    let best = cells[(cells.length - 1) >> 1];
    let most = scoreAt(curve, best);
    for (let at = 0; at < cells.length; at++) {
      const score = scoreAt(curve, cells[at], pieces[at]);
      if (score <= most) continue;
      best = cells[at];
      most = score;
    }
    return best;
  }

  #anyOf(index: number, random: Random): number {
    return this.#cells[index][randomIndex(this.#cells[index].length, random)];
  }
}
