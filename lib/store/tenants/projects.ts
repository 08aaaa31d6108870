import { and, eq, gt, isNull, type SQL } from "drizzle-orm";
import { Problem, quote } from "../../problem.ts";
import { type Database, transact } from "../database.ts";
import { type Page, type PageRequest, toPage } from "../pages.ts";
import { keys, projects } from "../schema.ts";
import { hash } from "../tags.ts";
import { countProjectChange } from "./changes.ts";
import { deletingModels } from "./deletions.ts";
import { addingKey, replayedTooLate, selectKey } from "./keys.ts";

export type Project = typeof projects.$inferSelect;
export type Settings = Partial<Omit<Project, "id" | "createdAt" | "deletedAt">>;

function isProject(id: string): SQL | undefined {
  return and(eq(projects.id, id), isNull(projects.deletedAt));
}

function found(id: string, [project]: Project[]): Project {
  if (!project) throw new Problem("not-found", `There is no project ${quote(id)}.`);
  return project;
}

/** The id comes from the first key, so that making a project again with that key makes no second one. */
export async function createProject(
  db: Database,
  settings: Settings & { name: string },
  keyHash: string,
): Promise<Project> {
  const id = `p_${hash(keyHash).slice(0, 20)}`;
  const [[project], [key]] = await transact(
    db,
    [
      db
        .insert(projects)
        .values({ ...settings, id, createdAt: Date.now() })
        .onConflictDoNothing(),
      addingKey(db, id, keyHash, "First key"),
    ],
    [db.select().from(projects).where(isProject(id)), selectKey(db, keyHash)],
  );
  if (key?.revokedAt !== null) throw replayedTooLate();
  return project;
}

export async function readProject(db: Database, id: string): Promise<Project> {
  return found(id, await db.select().from(projects).where(isProject(id)));
}

export async function updateProject(db: Database, id: string, changes: Settings): Promise<Project> {
  const project = await readProject(db, id);
  if (Object.keys(changes).length === 0) return project;
  const updating = db.update(projects).set(changes).where(isProject(id)).returning();
  return found(id, ...(await transact(db, [countProjectChange(db, id)], [updating])));
}

/** Deleted projects may still owe for their usage. */
export async function listProjects(
  db: Database,
  { limit, cursor = "" }: PageRequest,
  which: "live" | "all",
): Promise<Page<Project>> {
  const rows = await db
    .select()
    .from(projects)
    .where(and(gt(projects.id, cursor), which === "live" ? isNull(projects.deletedAt) : undefined))
    .orderBy(projects.id)
    .limit(limit + 1);
  return toPage(rows, limit, ({ id }) => id);
}

/** Its name and its usage stay, for the last bill. */
export async function deleteProject(db: Database, id: string): Promise<void> {
  await readProject(db, id);
  await db.batch([
    db.update(projects).set({ deletedAt: Date.now() }).where(isProject(id)),
    db.delete(keys).where(eq(keys.projectId, id)),
    ...deletingModels(db, id),
  ]);
}
