// The CSV readers, with the checks that the service's routes put around them.
import { z } from "zod";
import * as files from "../files/index.ts";
import { Problem } from "../problem.ts";
import { modelRequest } from "../stages/model.ts";
import { check, copy } from "./json.ts";
import type { CatalogFile, CatalogOptions, StudyFile, StudyOptions } from "./types.ts";

const flags = { definition: modelRequest.optional(), dryRun: z.boolean().optional() };

type Flags = z.infer<z.ZodObject<typeof flags>> & { encoding?: string };

function read<Options extends Flags, File extends files.Findings>(
  reader: (bytes: Uint8Array, options: Options, model?: files.FileModel) => File,
  csv: string | Uint8Array,
  options: Options,
): File {
  if (typeof csv === "string")
    return read(reader, new TextEncoder().encode(csv), { ...options, encoding: "utf-8" });
  if (!ArrayBuffer.isView(csv))
    throw new Problem("invalid", "A file must be given as a string or a Uint8Array.");
  const file = reader(csv, options, options.definition);
  if (!options.dryRun) files.refuseErrors(file);
  return copy(file);
}

/** Reads items from CSV or TSV. Give it the file's bytes, so that it can tell the encoding. */
export function readCatalog(csv: string | Uint8Array, options: CatalogOptions = {}): CatalogFile {
  return read(files.readCatalog, csv, check(files.catalogOptionsSchema.extend(flags), options));
}

/** Reads the answers of a choice study, ratings, or answers that the service exported. */
export function readStudy(csv: string | Uint8Array, options: StudyOptions = {}): StudyFile {
  const file = read(files.readAnswers, csv, check(files.studyOptionsSchema.extend(flags), options));
  const respondents = file.respondents.map(({ user, answers }) => ({
    user,
    answers: answers.map((each) =>
      "logged" in each
        ? copy(files.toSent(each.logged, options.definition as files.FileModel))
        : each,
    ),
  }));
  return { ...file, respondents } as StudyFile;
}
