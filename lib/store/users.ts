// Looking after users: listing them, reading their history and erasing them.
import { and, eq, gt, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Answer } from "../model/answers.ts";
import type { Database } from "./database.ts";
import { noAnswer } from "./log.ts";
import { type Page, type PageRequest, toPage } from "./pages.ts";
import { answers, users } from "./schema.ts";
import { isUser, isUsersAnswer, type UserKey } from "./snapshot.ts";

export interface UserSummary {
  readonly id: string;
  readonly version: number;
  readonly answers: number;
}

export interface LoggedAnswer {
  readonly answer: Answer;
  readonly version: number;
  readonly createdAt: number;
}

const summary = { id: users.id, version: users.version, answers: users.answerCount };

export async function listUsers(
  db: Database,
  uid: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<UserSummary>> {
  const rows = await db
    .select(summary)
    .from(users)
    .where(and(eq(users.modelUid, uid), gt(users.id, cursor)))
    .orderBy(users.id)
    .limit(limit + 1);
  return toPage(rows, limit, ({ id }) => id);
}

export async function readUser(user: UserKey): Promise<UserSummary> {
  const row = await user.db.select(summary).from(users).where(isUser(user)).get();
  return row ?? { id: user.userId, version: 0, answers: 0 };
}

export async function eraseUser(user: UserKey): Promise<void> {
  const { db } = user;
  await db.batch([
    db.delete(answers).where(isUsersAnswer(user)),
    db.delete(users).where(isUser(user)),
  ]);
}

function selectStanding(user: UserKey, condition: SQL) {
  const answer = sql`${answers.body}`.mapWith((body: string): Answer => JSON.parse(body));
  return user.db
    .select({ answer, version: answers.version, createdAt: answers.createdAt })
    .from(answers)
    .where(and(isUsersAnswer(user), isNotNull(answers.body), condition));
}

/** The answers that stand, oldest first. */
export async function listAnswers(
  user: UserKey,
  { limit, cursor = 0 }: PageRequest<number>,
): Promise<Page<LoggedAnswer>> {
  const rows = await selectStanding(user, gt(answers.version, cursor))
    .orderBy(answers.version)
    .limit(limit + 1);
  return toPage(rows, limit, ({ version }) => String(version));
}

export async function readAnswer(user: UserKey, id: string): Promise<LoggedAnswer> {
  const row = await selectStanding(user, eq(answers.id, id)).get();
  if (!row) throw noAnswer(id);
  return row;
}
