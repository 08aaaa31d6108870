import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { getPlatformProxy } from "wrangler";
import { EXAMPLES } from "../examples/index.ts";
import { app } from "../functions/app.ts";
import type { Bindings } from "../functions/http/env.ts";

/** Beside the local database, so that the two are deleted together. */
const NOTES_FILE = ".wrangler/state/examples.json";
const PROJECT_NAME = "Examples";

interface Notes {
  readonly project?: string;
  /** Each is loaded once, so one that is deleted stays deleted. */
  readonly loaded: string[];
}

interface Project {
  readonly id: string;
  readonly name: string;
  readonly createdAt: string;
}

type Call = (
  key: string | undefined,
  method: string,
  path: string,
  body?: unknown,
) => Promise<Response>;

function readNotes(): Notes {
  // With no notes, a project that exists has had every example.
  if (!existsSync(NOTES_FILE)) return { loaded: Object.keys(EXAMPLES) };
  return JSON.parse(readFileSync(NOTES_FILE, "utf8"));
}

function writeNotes(notes: Notes): void {
  writeFileSync(NOTES_FILE, JSON.stringify(notes));
}

/** A new key for the example project, which is made if there is none. */
async function makeKey(call: Call, adminKey: string | undefined): Promise<string> {
  const admin = async <T>(method: string, path: string, body?: unknown): Promise<T> =>
    (await call(adminKey, method, path, body)).json<T>();
  const noted = readNotes().project;
  const { projects } = await admin<{ projects: Project[] }>("GET", "/projects?limit=1000");
  const project = projects
    .sort((left, right) => left.createdAt.localeCompare(right.createdAt))
    .findLast(({ id, name }) => (noted ? id === noted : name === PROJECT_NAME));
  if (project) {
    console.log(
      `EXAMPLE_KEY was revoked or lost, so the project "${project.name}" gets a new key.`,
    );
    return (await admin<{ key: string }>("POST", `/projects/${project.id}/keys`, {})).key;
  }
  console.log(`There is no example project, so a new one is made, named "${PROJECT_NAME}".`);
  const made = await admin<{ id: string; key: string }>("POST", "/projects", {
    name: PROJECT_NAME,
  });
  writeNotes({ project: made.id, loaded: [] });
  return made.key;
}

/**
 * Puts the examples that it has never had into the example project of the local database, and gives
 * that project's key. It calls the app in this process, so they are there before the server first answers.
 */
export async function loadExamples(knownKey: string | undefined): Promise<string> {
  const { env, ctx, dispose } = await getPlatformProxy<Bindings>({ remoteBindings: false });
  const call: Call = async (key, method, path, body) => {
    const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
    const response = await app.request(
      `/v1${path}`,
      { method, headers, body: JSON.stringify(body) },
      env,
      ctx,
    );
    if (response.ok || (method === "GET" && response.status < 500)) return response;
    throw new Error(`Could not load the examples: ${await response.text()}`);
  };
  try {
    const works = knownKey && (await call(knownKey, "GET", "/models")).ok;
    const key = works ? knownKey : await makeKey(call, env.ADMIN_KEY);
    const notes = readNotes();
    for (const [id, { model, items, layouts = {} }] of Object.entries(EXAMPLES)) {
      if (notes.loaded.includes(id)) continue;
      if (!(await call(key, "GET", `/models/${id}`)).ok) {
        await call(key, "PUT", `/models/${id}`, model);
        await call(key, "POST", `/models/${id}/items`, items);
        for (const [name, layout] of Object.entries(layouts))
          await call(key, "PUT", `/models/${id}/layouts/${name}`, layout);
      }
      notes.loaded.push(id);
    }
    writeNotes(notes);
    return key;
  } finally {
    await dispose();
  }
}
