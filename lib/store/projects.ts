import { eq, gt } from "drizzle-orm";
import { Problem, quote } from "../problem.ts";
import { type Database, randomTag, transact } from "./database.ts";
import { modelDeletions } from "./models.ts";
import { type Page, type PageRequest, toPage } from "./pages.ts";
import { keys, models, projects } from "./schema.ts";

export type Project = typeof projects.$inferSelect;

export async function createProject(db: Database, name: string, keyHash: string): Promise<Project> {
  const project = { id: `p_${randomTag()}`, name, createdAt: Date.now() };
  await db.batch([
    db.insert(projects).values(project),
    db.insert(keys).values({ hash: keyHash, projectId: project.id }),
  ]);
  return project;
}

function noProject(id: string): Problem {
  return new Problem("not-found", `There is no project ${quote(id)}.`);
}

export async function readProject(db: Database, id: string): Promise<Project> {
  const project = await db.select().from(projects).where(eq(projects.id, id)).get();
  if (!project) throw noProject(id);
  return project;
}

export async function listProjects(
  db: Database,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<Project>> {
  const rows = await db
    .select()
    .from(projects)
    .where(gt(projects.id, cursor))
    .orderBy(projects.id)
    .limit(limit + 1);
  return toPage(rows, limit, ({ id }) => id);
}

export async function deleteProject(db: Database, id: string): Promise<void> {
  const [deleted] = await transact(
    db,
    [
      ...modelDeletions(db, eq(models.projectId, id)),
      db.delete(keys).where(eq(keys.projectId, id)),
    ],
    [db.delete(projects).where(eq(projects.id, id)).returning({ id: projects.id })],
  );
  if (deleted.length === 0) throw noProject(id);
}
