import { LIMITS } from "../../limits.ts";
import { knownUnit } from "../cells/units.ts";
import { oneLine } from "../cells/words.ts";
import type { ProblemLog } from "../problems.ts";
import type { Heading } from "./header.ts";

export interface Column {
  readonly index: number;
  /** As the file has it. Empty over an index column. */
  readonly header: string;
  /** Unique in the file, and valid as an attribute's name: lower case, and without the unit. */
  readonly name: string;
  /** The header in lower case, with a space between words: `movieId` is `movie id`. */
  readonly words: string;
  /** The header up to a closing remark in brackets, and that remark. */
  readonly stem: string;
  readonly remark: string | undefined;
  readonly unit: string | undefined;
}

/** Leaves room for the number that tells two equal names apart. */
const LONGEST_NAME = LIMITS.nameLength - 4;
const REMARK = /[([（]([^()[\]（）]*)[)\]）]$|([\p{Sc}%])$/u;
/** What pandas and R call a column that they saved with no name. */
const PLACEHOLDER = /^(?:Unnamed: \d+|\.\.\.\d+)$/;

/** What is left of a name when case, accents, spacing and punctuation are set aside. */
export function nameKey(name: string): string {
  const letters = name.normalize("NFKD").replace(/[^\p{L}\p{N}\p{M}]|[\u0300-\u036f]/gu, "");
  return (letters || name).toLowerCase();
}

export function wordsOf(header: string): string {
  const words = header.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+|#/gu);
  return (words ?? []).join(" ").toLowerCase();
}

/** For messages. */
export function labelOf({ header, name }: Column): string {
  return header || name;
}

export function nameColumns({ header: row, units }: Heading, log: ProblemLog): Column[] {
  const taken = new Set(["__proto__"]);
  return row.cells.map((cell, index) => {
    const header = PLACEHOLDER.test(cell) ? "" : oneLine(cell.slice(0, LIMITS.idLength));
    const match = REMARK.exec(header);
    const stem = header.slice(0, match?.index).trim() || header;
    const remark = stem === header ? undefined : (match?.[1] ?? match?.[2])?.trim();
    const ownUnit = remark ? knownUnit(remark.replace(/^in /, "")) : undefined;
    const wanted = ((ownUnit ? stem : header) || `column ${index + 1}`)
      .toLowerCase()
      .slice(0, LONGEST_NAME)
      .toWellFormed();
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    taken.add(name);
    if (name !== wanted) {
      log.add(
        "note",
        { row: row.number, column: header },
        `is called "${name}": its name is taken`,
      );
    }
    const words = wordsOf(stem);
    return { index, header, name, words, stem, remark, unit: ownUnit ?? units[index] };
  });
}
