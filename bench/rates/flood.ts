// What one project's requests take while another sends all that its rate allows.
import { setTimeout } from "node:timers/promises";
import { quantile } from "../report.ts";

type Call = (turn: number) => Promise<{ status: number }>;

const MILLISECONDS = { gap: 20, quiet: 10_000, burst: 4000, steady: 10_000, most: 240_000 };
/** After a 429. A polite caller would wait for `Retry-After`. */
const PAUSE_MILLISECONDS = 250;

interface Timed {
  readonly start: number;
  readonly took: number;
}

/** Sends at a steady rate whether or not replies come, so that a stall counts for every request in it. */
async function watch(call: Call, isOver: () => boolean): Promise<Timed[]> {
  const calls: Promise<Timed>[] = [];
  const timed = async (start: number): Promise<Timed> => {
    const { status } = await call(0);
    return { start, took: status === 200 ? performance.now() - start : Infinity };
  };
  for (let due = performance.now(); !isOver(); due += MILLISECONDS.gap) {
    if (due > performance.now()) await setTimeout(due - performance.now());
    calls.push(timed(performance.now()));
  }
  return Promise.all(calls);
}

function p95(calls: Timed[], from = 0, to = Infinity): number {
  const within = calls.filter(({ start }) => start >= from && start < to);
  return quantile(
    within.map(({ took }) => took),
    0.95,
  );
}

/** The p95 with no other traffic. */
export async function watchQuiet(call: Call): Promise<number> {
  const end = performance.now() + MILLISECONDS.quiet;
  return p95(await watch(call, () => performance.now() > end));
}

/**
 * The steady part runs from one request that is served to a later one, after the first burst. So it
 * holds whole cycles of work and refusal, however long those are.
 */
export async function flood(senders: Call[], other: Call) {
  const start = performance.now();
  let [from, to, served] = [Infinity, start + MILLISECONDS.most, 0];
  let unanswered = senders.length;
  const isOver = (): boolean => performance.now() > to;
  const sending = senders.map(async (send) => {
    for (let turn = 0, tries = 0; !isOver(); tries++) {
      const sentAt = performance.now();
      const isSteady = unanswered === 0 && sentAt > start + MILLISECONDS.burst;
      const { status } = await send(turn);
      if (tries === 0) unanswered--;
      if (status !== 429) turn++;
      if (status === 429) await setTimeout(PAUSE_MILLISECONDS);
      else if (sentAt > from + MILLISECONDS.steady) to = Math.min(to, sentAt);
      else if (isSteady) [from, served] = [Math.min(from, sentAt), served + 1];
    }
  });
  const [calls] = await Promise.all([watch(other, isOver), ...sending]);
  return {
    seconds: (to - start) / 1000,
    perSecond: (1000 * served) / (to - from),
    steady: p95(calls, from, to),
    whole: p95(calls, start, to),
    longest: Math.max(...calls.map(({ took }) => took)),
  };
}
