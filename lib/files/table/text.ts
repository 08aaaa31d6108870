import chardet from "chardet";
import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import type { ProblemLog } from "../problems.ts";

const SAVE_AS = 'save the sheet as "CSV UTF-8" and send that';

/** What is sent by mistake, by its first bytes. */
const SIGNATURES = [
  ["PK\x03\x04", "an .xlsx, .ods or .zip file"],
  ["\xd0\xcf\x11\xe0", "an .xls file"],
  ["%PDF-", "a PDF"],
  ["\x1f\x8b", "a gzip archive"],
  ["PAR1\x15", "a Parquet file"],
];

const OPENING = 1000;
const MARKUP = /^\s*(?:<[?!]|<(?:html|table)|\[\s*[{[]|\{\s*")/i;
const CONTROLS = /[^\P{Cc}\t\n\r]/gu;
/** Random bytes have about one control character in eight. Text has a stray one at most. */
const BINARY_SHARE = 0.05;

function notCsv(what: string): Problem {
  return new Problem("unsupported-media-type", `this is ${what}, not CSV; ${SAVE_AS}`);
}

function decode(bytes: Uint8Array, encoding: string): string {
  try {
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, which has no "€".
    return new TextDecoder(encoding).decode(bytes, { stream: true });
  } catch {
    throw new Problem("invalid", `${quote(encoding)} cannot be read; ${SAVE_AS}`, ["encoding"]);
  }
}

/** chardet's confidence in valid UTF-8 with under four accented letters, which Latin-1 can outscore. */
const VALID_UTF8 = 80;

function detectEncoding(bytes: Uint8Array): string {
  const matches = chardet.analyse(bytes);
  const unicode = matches.find(
    ({ name, confidence }) => name === "UTF-8" && confidence >= VALID_UTF8,
  );
  return (unicode ?? matches[0])?.name ?? "utf-8";
}

export function readText(bytes: Uint8Array, stated: string | undefined, log: ProblemLog): string {
  if (bytes.length > LIMITS.bodyBytes) {
    throw new Problem("too-large", `the file is over ${LIMITS.bodyBytes} bytes; send it in parts`);
  }
  const start = String.fromCharCode(...bytes.subarray(0, OPENING));
  const format = SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (format) throw notCsv(format[1]);

  const encoding = stated ?? detectEncoding(bytes);
  const text = decode(bytes, encoding);
  const opening = text.slice(0, OPENING);
  if (MARKUP.test(opening)) throw notCsv("JSON, HTML or XML");
  const controls = opening.match(CONTROLS)?.length ?? 0;
  if (controls > 1 + opening.length * BINARY_SHARE) throw notCsv("a binary file");
  if (!stated && !/^(utf|ascii)/i.test(encoding)) {
    log.add("note", {}, `the file was read as ${encoding}; if letters look wrong, set "encoding"`);
  }
  return text;
}
