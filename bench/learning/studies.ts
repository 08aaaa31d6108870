// Real people's choices, from a CSV with one row for each option shown: see docs/files.md.
import { readFileSync } from "node:fs";
import { readStudy, refuseErrors, type StudyFile } from "../../lib/files/index.ts";

export function loadStudy(file: string): StudyFile {
  const study = readStudy(readFileSync(file));
  refuseErrors(study);
  return study;
}
