// Peak memory in workerd, for the largest inputs. Name groups of cases.ts to run only those.
import { printMachine, printTable } from "../report.ts";
import { type Bench, GROUPS } from "./cases.ts";
import { startMeter } from "./meter.ts";

const WORKER_MEGABYTES = 128;

const wanted = process.argv.slice(2);
const meter = await startMeter();
const failures: string[] = [];
const rows: (string | number)[][] = [];

const measuring =
  (isAccepted: boolean): Bench["row"] =>
  async (name, ...requests) => {
    const { result, milliseconds, megabytes } = await meter.measure(() =>
      Promise.all(requests.map((request) => request())),
    );
    const statuses = [...new Set(result.map(({ status }) => status))].join(", ");
    rows.push([name, statuses, Math.round(milliseconds), Math.round(megabytes)]);
    const refusal = result.find(({ status }) => status >= 300);
    console.error(rows.at(-1)?.join(" | "), refusal ? JSON.parse(refusal.text).detail : "");
    if (megabytes > WORKER_MEGABYTES) failures.push(`${name}: over ${WORKER_MEGABYTES} MB`);
    if (isAccepted === Boolean(refusal))
      failures.push(`${name}: got ${statuses}, so it measures something else`);
  };
const [row, refusal] = [measuring(true), measuring(false)];

try {
  await row("At rest", () => meter.call("GET", "/v1/models"));
  for (const [name, run] of Object.entries(GROUPS)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    await meter.forget();
    await run({ ...meter, row, refusal });
  }
} finally {
  await meter.stop();
}
printMachine();
printTable("Peak memory", ["Input", "Status", "ms", "Peak MB"], rows);
for (const failure of failures) console.log(failure);
process.exitCode = Number(failures.length > 0);
