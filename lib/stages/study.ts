// A study's answers, on their way into the log.
import type { Answer } from "../answers/index.ts";
import type { Contents } from "../candidates/source.ts";
import type { AnswerLog, LoggedStudyAnswer, StudyAnswer, StudyFile } from "../files/index.ts";
import { type Findings, withErrors } from "../files/problems.ts";
import { LIMITS } from "../limits.ts";
import { Catalog } from "../model/catalog.ts";
import type { ModelDefinition } from "../model/definition.ts";
import { createModel } from "../model/model.ts";
import type { Scales } from "../model/scales.ts";
import { Problem, quote } from "../problem.ts";
import { resolveAnswers } from "./answer.ts";

type Items = Pick<Contents, "model" | "catalog">;

/** What a study is read against: the model as the file leaves it, and its plain items if it has any. */
export function studyContents(
  definition: ModelDefinition,
  { items }: Pick<StudyFile, "items">,
  stored?: Items & { scales: Scales },
): Items {
  const model =
    stored?.model.definition === definition
      ? stored.model
      : createModel(definition, stored?.scales);
  const isOwn = items.length > 0 || !stored;
  return { model, catalog: isOwn ? Catalog.of(definition.attributes, items) : stored.catalog };
}

export function resolveStudy({
  model,
  catalog,
}: Items): (answer: StudyAnswer | LoggedStudyAnswer) => Answer {
  const contents = { model, catalog, layouts: new Map() };
  return (input) =>
    "logged" in input
      ? input.logged
      : resolveAnswers(contents, { history: [] }, [{ input, path: [] }])[0];
}

/** Adds what only the model and its catalog can tell, such as an item that is not there. */
export function checkStudy(items: Items, file: StudyFile | AnswerLog): Findings {
  if (file.problemCounts.error > 0) return file;
  const resolve = resolveStudy(items);
  const errors: string[] = [];
  let bytes = 0;
  for (const { user, answers } of file.respondents) {
    for (const [index, answer] of answers.entries()) {
      try {
        bytes += JSON.stringify(resolve(answer)).length;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        errors.push(`respondent ${quote(user)}, answer ${index + 1}: ${error.message}`);
      }
      if (bytes > LIMITS.studyBytes) {
        const detail = `With their items' values, these answers pass ${LIMITS.studyBytes} bytes. Send the study in parts.`;
        throw new Problem("too-large", detail);
      }
    }
  }
  return withErrors(file, errors);
}
