import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import type { ProblemLog } from "../problems.ts";

/** What Excel writes in Western Europe and the Americas. Any bytes are valid in it. */
const WESTERN = "windows-1252";
const ACCENTED_WORD = /[A-Za-z]{0,20}[^\0-\x7f][^\s,;|"]{0,20}/;
/** Another script that is read as Western gives runs of accents. */
const OTHER_SCRIPT = /[^\0-\x7f]{3}/;
const NO_TABLE = /^[^\0]{0,1000}\0[^\0]{0,40}\0|^\s*(?:<[?!]|<html|<table|\[\s*[{[]|\{\s*")/i;

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, which has no "€".
    const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: false });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** No statistics: a table has too little prose for them to tell older encodings apart. */
export function readText(bytes: Uint8Array, stated: string | undefined, log: ProblemLog): string {
  if (bytes.length > LIMITS.bodyBytes) {
    throw new Problem("too-large", `the file is over ${LIMITS.bodyBytes} bytes; send it in parts`);
  }
  const exact = decode(bytes, stated ?? getBOMEncoding(bytes) ?? "utf-8");
  const text = exact ?? (stated ? undefined : decode(bytes, WESTERN));
  const mend = 'save the sheet as "CSV UTF-8", or set "encoding"';
  if (text === undefined) {
    throw new Problem("invalid", `${quote(stated)} cannot read this file; ${mend}`, ["encoding"]);
  }
  if (NO_TABLE.test(text)) {
    const detail = `this is not CSV text, but perhaps a workbook, JSON or HTML; ${mend}`;
    throw new Problem("unsupported-media-type", detail);
  }
  if (exact !== undefined) return text;
  const word = ACCENTED_WORD.exec(text)?.[0] ?? "";
  const reading = `the file is not UTF-8, and as ${WESTERN} it has ${quote(word)}`;
  if (OTHER_SCRIPT.test(word)) throw new Problem("invalid", `${reading}; ${mend}`, ["encoding"]);
  log.add("note", {}, `${reading}; if that is wrong, set "encoding"`);
  return text;
}
