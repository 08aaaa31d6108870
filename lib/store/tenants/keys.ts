import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import { COUNT_PROJECT_CHANGE } from "../guard.ts";
import type { Cluster } from "../shards/cluster.ts";

export interface Key {
  readonly id: string;
  readonly name: string;
  readonly createdAt: number;
  readonly revokedAt: number | null;
}

/** The start of the hash, which a key's holder can work out. */
const ID = "'k_' || substr(hash, 1, 16)";
const SELECT = `select ${ID} id, name, created_at createdAt, revoked_at revokedAt from keys`;
const IS_LIVE = "project_id = :project and revoked_at is null";
const LIVE_KEYS = `(select count(*) from keys where ${IS_LIVE})`;

const ADD = [
  `insert or ignore into keys (hash, project_id, name, created_at) select :hash, id, :name, :now
   from projects where id = :project and deleted_at is null and ${LIVE_KEYS} < ${LIMITS.keys}`,
  COUNT_PROJECT_CHANGE,
  `${SELECT} where hash = :hash`,
];

export function replayedTooLate(): Problem {
  const detail =
    "What this Idempotency-Key made has since been revoked or deleted. Send a new one.";
  return new Problem("conflict", detail);
}

/** Gives the key, which it adds unless that was ever stored. */
export async function createKey({ main }: Cluster, project: string, hash: string, name: string) {
  const [key] = await main.run<Key>(ADD, { project, hash, name });
  if (!key)
    throw new Problem("too-large", `A project has at most ${LIMITS.keys} keys. Revoke one first.`);
  if (key.revokedAt !== null) throw replayedTooLate();
  return key;
}

export function listKeys({ main }: Cluster, project: string): Promise<Key[]> {
  return main.run(`${SELECT} where ${IS_LIVE} order by created_at`, { project });
}

const REVOKE = [
  `update keys set revoked_at = :now where ${IS_LIVE} and ${ID} = :id and ${LIVE_KEYS} > :keepsOne`,
  COUNT_PROJECT_CHANGE,
  `${SELECT} where project_id = :project and ${ID} = :id`,
];

/** Revoking a key again changes nothing. With `keepsOne`, a project cannot lock itself out. */
export async function revokeKey({ main }: Cluster, project: string, id: string, keepsOne: boolean) {
  const [key] = await main.run<Key>(REVOKE, { project, id, keepsOne });
  if (!key) throw new Problem("not-found", `The project has no key ${quote(id)}.`);
  if (key.revokedAt !== null) return;
  throw new Problem("conflict", "This is the project's only key. Make another before revoking it.");
}
