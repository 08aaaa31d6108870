// Real people's choices, through the HTTP API. Respondents at an even index are the population.
// The rest are new users, whose last three choices are held out.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { StudyFile } from "../../lib/files/index.ts";
import type { Ranking } from "../../lib/index.ts";
import { mean, printTable, standardError } from "../report.ts";
import { type Send, startService } from "../service.ts";
import { loadStudy } from "./studies.ts";

const HELD_OUT = 3;

async function predict(
  send: Send,
  model: string,
  { respondents }: StudyFile,
  prefix: string,
): Promise<string> {
  const [hits, losses]: number[][] = [[], []];
  for (let index = 1; index < respondents.length; index += 2) {
    const user = `${model}/users/${prefix}${index}`;
    await send("POST", `${user}/answers`, respondents[index].answers.slice(0, -HELD_OUT));
    for (const answer of respondents[index].answers.slice(-HELD_OUT)) {
      if (answer.type !== "choice") continue;
      const { options, chosen } = answer;
      const { items } = await send<Ranking>("POST", `${user}/rank`, { items: options });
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
      await send("PUT", model, { attributes, learner: "bayesian" });
      for (let index = 0; index < respondents.length; index += 2) {
        await send("POST", `${model}/users/earlier${index}/answers`, respondents[index].answers);
      }
      const start = performance.now();
      await send("POST", `${model}/population`);
      const seconds = ((performance.now() - start) / 1000).toFixed(2);
      const bayesian = await predict(send, model, study, "bayesian");
      await send("PUT", model, { attributes, learner: "max-margin" });
      rows.push([name, bayesian, await predict(send, model, study, "margin"), seconds]);
    }
  } finally {
    await stop();
  }
  printTable(
    "Held-out hit rate / log-loss",
    ["Study", "Bayesian", "Max-margin", "Seconds to fit the population"],
    rows,
  );
}
