// Real people's choices, through the HTTP API. Respondents at an even index are the population.
// The rest are new users, whose last three choices are held out. The population is fitted before
// they come, and again with their other choices, which is all that hierarchical Bayes is given.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { StudyFile } from "../../lib/files/index.ts";
import type { Ranking } from "../../lib/index.ts";
import { mean, printTable, standardError } from "../report.ts";
import { type Send, startService } from "../service.ts";
import { loadStudy } from "./studies.ts";

const HELD_OUT = 3;

async function predict(send: Send, model: string, { respondents }: StudyFile): Promise<string> {
  const [hits, losses]: number[][] = [[], []];
  for (let index = 1; index < respondents.length; index += 2) {
    for (const answer of respondents[index].answers.slice(-HELD_OUT)) {
      if (answer.type !== "choice") continue;
      const { options, chosen } = answer;
      const path = `${model}/users/person${index}/rank`;
      const { items } = await send<Ranking>("POST", path, { items: options });
      hits.push(Number(items[0].index === chosen));
      losses.push(-Math.log(items.find((item) => item.index === chosen)?.probability ?? 0));
    }
  }
  return `${mean(hits).toFixed(3)} / ${mean(losses).toFixed(3)} ± ${standardError(losses).toFixed(3)}`;
}

/** Each subfolder of `folder` holds a `choices.csv`. */
export async function reportStudies(folder: string): Promise<void> {
  const { send, stop } = await startService();
  const rows: string[][] = [];
  try {
    for (const { name } of readdirSync(folder, { withFileTypes: true }).filter((each) =>
      each.isDirectory(),
    )) {
      const study = loadStudy(join(folder, name, "choices.csv"));
      const { attributes, respondents } = study;
      const model = `/v1/models/${name}`;
      const enrol = async (first: number, end?: number): Promise<void> => {
        for (let index = first; index < respondents.length; index += 2) {
          const answers = respondents[index].answers.slice(0, end);
          await send("POST", `${model}/users/person${index}/answers`, answers);
        }
      };
      await send("PUT", model, { attributes, learner: "bayesian" });
      await enrol(0);
      await send("POST", `${model}/population`);
      await enrol(1, -HELD_OUT);
      const before = await predict(send, model, study);
      const start = performance.now();
      await send("POST", `${model}/population`);
      const seconds = ((performance.now() - start) / 1000).toFixed(2);
      const bayesian = await predict(send, model, study);
      await send("PUT", model, { attributes, learner: "max-margin" });
      rows.push([name, before, bayesian, await predict(send, model, study), seconds]);
    }
  } finally {
    await stop();
  }
  printTable(
    "Held-out hit rate / log-loss",
    ["Study", "Bayesian, fitted before", "Bayesian", "Max-margin", "Seconds to fit the population"],
    rows,
  );
}
