import { and, eq, isNull, type SQL } from "drizzle-orm";
import { Problem, quote } from "../../problem.ts";
import { COUNT_PROJECT_CHANGE } from "../guard.ts";
import { IS_AFTER, type PageRequest, paged, readPage } from "../pages.ts";
import { columnsOf, query } from "../query.ts";
import { projects } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { hash } from "../tags.ts";
import { DELETE_MODELS } from "./deletions.ts";
import { replayedTooLate } from "./keys.ts";

export type Project = typeof projects.$inferSelect;
type Settings = Partial<Omit<Project, "id" | "createdAt" | "deletedAt">>;

export const PROJECT_COLUMNS = columnsOf(projects, "projects");

function isProject(id: string): SQL | undefined {
  return and(eq(projects.id, id), isNull(projects.deletedAt));
}

const ADD_FIRST_KEY = `insert or ignore into keys (hash, project_id, name, created_at)
  select :keyHash, id, 'First key', :now from projects where id = :id and deleted_at is null`;
const SELECT_OPENED = `select ${PROJECT_COLUMNS} from keys join projects on id = project_id
  where hash = :keyHash and revoked_at is null`;

/** The id comes from the first key, so that making a project again with that key makes no second one. */
export async function createProject(
  { db, main }: Cluster,
  settings: Settings & { name: string },
  keyHash: string,
): Promise<Project> {
  const id = `p_${hash(keyHash).slice(0, 20)}`;
  const adding = db.insert(projects).values({ ...settings, id, createdAt: Date.now() });
  const [, [project]] = await main.runEach<[never, Project]>(
    [ADD_FIRST_KEY, SELECT_OPENED],
    { id, keyHash },
    [adding.onConflictDoNothing().toSQL()],
  );
  if (!project) throw replayedTooLate();
  return project;
}

export async function readProject({ db }: Cluster, id: string): Promise<Project> {
  const [project] = await db.select().from(projects).where(isProject(id));
  if (!project) throw new Problem("not-found", `There is no project ${quote(id)}.`);
  return project;
}

export async function updateProject(cluster: Cluster, id: string, changes: Settings) {
  const project = await readProject(cluster, id);
  if (Object.keys(changes).length === 0) return project;
  const updating = cluster.db.update(projects).set(changes).where(isProject(id));
  await cluster.main.batch([updating.toSQL(), query(COUNT_PROJECT_CHANGE, { project: id })]);
  return readProject(cluster, id);
}

const LISTING = paged({
  table: "projects",
  columns: PROJECT_COLUMNS,
  key: "id",
  where: `${IS_AFTER} and (:which = 'all' or deleted_at is null)`,
});

/** Deleted projects may still owe for their usage. */
export function listProjects({ main }: Cluster, page: PageRequest, which: "live" | "all") {
  return readPage<Project>(main, LISTING, { ...page, which });
}

const DELETE = [
  "update projects set deleted_at = :now where id = :project and deleted_at is null",
  "delete from keys where project_id = :project",
  ...DELETE_MODELS,
];

/** Its name and its usage stay, for the last bill. */
export async function deleteProject(cluster: Cluster, project: string): Promise<void> {
  await readProject(cluster, project);
  await cluster.main.run(DELETE, { project });
}
