export { type AnswerLog, type LoggedStudyAnswer, readAnswers } from "./answer-log/read.ts";
export { toSent } from "./answer-log/sent.ts";
export { answersTable, tableBytes } from "./answer-log/write.ts";
export { readCatalog } from "./catalog/catalog.ts";
export type { FileModel } from "./columns/plan.ts";
export { columnReportSchema } from "./columns/report.ts";
export { FILE_LIMITS } from "./limits.ts";
export {
  type CatalogOptions,
  catalogOptionsSchema,
  type StudyOptions,
  studyOptionsSchema,
} from "./options.ts";
export { type Findings, findingsSchema, refuseErrors } from "./problems.ts";
export type { StudyAnswer } from "./study/answers.ts";
export { readStudy, type StudyFile } from "./study/study.ts";
export { weightsTable } from "./weights-table.ts";
export { type CsvCell, writeCsv } from "./write.ts";
