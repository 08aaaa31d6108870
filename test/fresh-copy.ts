// The repository as a new user has it, in a folder of its own, with `npm start` on a free port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";

const LOCAL_STATE = [".git", ".node", ".wrangler", ".dev.vars", "node_modules", "dist"];

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** A link for each package: through one link to the folder, a reinstall would empty the real one. */
export function linkPackages(names, into) {
  for (const name of names) {
    const path = join(into, "node_modules", name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(resolve("node_modules", name), path);
  }
}

export function copyRepository(folder) {
  const filter = (path) => !LOCAL_STATE.includes(basename(path));
  for (const name of readdirSync("."))
    cpSync(name, join(folder, name), { recursive: true, filter });
  linkPackages(readdirSync("node_modules"), folder);
}

export async function freshCopy() {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  copyRepository(folder);
  const options = { cwd: folder, env: { ...process.env, PORT: String(await freePort()) } };
  let closed = null;
  const copy = {
    folder,
    options,
    origin: `http://127.0.0.1:${options.env.PORT}`,
    secrets: () => parseEnv(readFileSync(join(folder, ".dev.vars"), "utf8")),
    server: null,
    /** All that the server has printed. */
    output: "",

    /** Gives what `npm start` printed, up to the end of its greeting. */
    start() {
      copy.server = spawn("npm", ["start"], { ...options, detached: true });
      copy.output = "";
      closed = once(copy.server, "close");
      return new Promise((greeted, failed) => {
        for (const stream of [copy.server.stdout, copy.server.stderr]) {
          stream.on("data", (text) => {
            copy.output += text;
            if (/Bearer \S+"/.test(copy.output)) greeted(copy.output);
          });
        }
        closed.then(() => failed(new Error(`npm start ended early:\n${copy.output}`)), failed);
      });
    },

    /** The pipes close only when every process that `npm start` began has gone. */
    async stop() {
      copy.server?.kill();
      await closed;
    },

    async remove() {
      await copy.stop();
      rmSync(folder, { recursive: true });
    },
  };
  return copy;
}
