// A person answering pairs, whichever method asks them.
import type { Values } from "./catalogs.ts";
import type { User } from "./library.ts";
import type { Option, Person } from "./person.ts";

export interface Turn {
  /** Null if there is nothing left to ask. */
  readonly options: readonly Option[] | null;
  readonly confident?: boolean;
  /** Of CPU, to learn from the last answer and make this question. */
  readonly milliseconds?: number;
}

/** One method's dealings with one person. */
export interface Advisor {
  start(): Promise<Turn>;
  answer(options: readonly Option[], chosen: number): Promise<Turn>;
  best(): Promise<Values>;
}

export interface Method {
  readonly name: string;
  advise(seed: string): Advisor;
}

export interface Session {
  /** At each checkpoint. */
  readonly regrets: number[];
  readonly turns: Turn[];
  /** When the method first said so. */
  readonly confident?: { readonly answers: number; readonly regret: number };
}

export function libraryAdvisor(user: User, best: (user: User) => Values): Advisor {
  const timed = async (step: () => ReturnType<User["answer"]>): Promise<Turn> => {
    const before = process.cpuUsage();
    const { question, doneBecause } = step();
    const used = process.cpuUsage(before);
    return {
      options: question?.options ?? null,
      confident: doneBecause === "confident",
      milliseconds: (used.user + used.system) / 1000,
    };
  };
  return {
    start: () => timed(() => user.question()),
    answer: (options, chosen) => timed(() => user.answer({ type: "choice", options, chosen })),
    best: async () => best(user),
  };
}

/** Runs to the last checkpoint, and on to `patience` answers for a method that may yet be confident. */
export async function runSession(
  advisor: Advisor,
  person: Person,
  checkpoints: readonly number[],
  patience = 0,
): Promise<Session> {
  const regret = async (): Promise<number> => person.regret(await advisor.best());
  const regrets: number[] = [];
  const turns = [await advisor.start()];
  let confident: Session["confident"];
  for (let answers = 0; ; answers++) {
    const turn = turns[turns.length - 1];
    if (turn.confident) confident ??= { answers, regret: await regret() };
    if (checkpoints.includes(answers)) regrets.push(await regret());
    const waiting = turn.confident === false && !confident && answers < patience;
    if (regrets.length === checkpoints.length && !waiting) return { regrets, turns, confident };
    if (turn.options) turns.push(await advisor.answer(turn.options, person.choose(turn.options)));
  }
}
