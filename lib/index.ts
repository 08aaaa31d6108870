// `rather`: learning with no server, in any JavaScript runtime. Every name here is a promise to users.
export { readCatalog, readStudy } from "./local/files.ts";
export { createModel } from "./local/model.ts";
export type * from "./local/types.ts";
export { Problem } from "./problem.ts";
