// Reading a model's row, and what an isolate lacks of its population and of its items' log.
import { LIMITS } from "../../limits.ts";
import { type ModelRow, models } from "../schema.ts";
import { columnsOf, statement } from "../statement.ts";

/** A model is named by its uid, or by a key and its id. The others are null. */
export interface Which {
  readonly uid: string | null;
  readonly keyHash: string | null;
  readonly modelId: string | null;
}

/** The last page of the log that a catalog has. Its tag tells whether the log still holds that page. */
export interface Position {
  readonly endsAt: number | null;
  readonly tag: string | null;
}

export interface Head extends Omit<ModelRow, "definition" | "scales"> {
  /** These three are JSON. */
  readonly definition: string;
  readonly scales: string | null;
  readonly layoutIds: string;
  readonly changes: number;
  /** The position's `endsAt`, or null if the log must be read from its start. */
  readonly resumed: number | null;
}

export type LogPage = Position & { readonly page: string };

const UID = `coalesce(:uid, (select uid from keys join models using (project_id)
  where hash = :keyHash and revoked_at is null and id = :modelId))`;
const RESUMED =
  "(select ends_at from item_pages where model_uid = uid and ends_at = :endsAt and tag = :tag)";

export const selectHead = statement<Which & Position, Head>(
  `select ${columnsOf(models, "models")}, ${RESUMED} resumed,
     coalesce((select count from change_counts where project_id = models.project_id and model_uid = uid), 0) changes,
     (select json_group_array(id) from (
       select id from layouts where model_uid = uid order by id limit ${LIMITS.layoutsPerRequest})) layoutIds
   from models where uid = ${UID}`,
);

/** The next `bytes` of the log or, with `ifAll`, nothing unless that is all of it. */
export const selectPages = statement<Which & Position & { bytes: number; ifAll: number }, LogPage>(
  `select ends_at endsAt, tag, page from (
     select uid, log_end, coalesce(${RESUMED}, log_start) start from models where uid = ${UID} limit 1)
   cross join item_pages on model_uid = uid
     and ends_at between start + 1 and start + iif(:ifAll and log_end - start > :bytes, 0, :bytes)
   order by ends_at`,
);

/** Nothing if the isolate knows it. */
export const selectPopulation = statement<Which & { known: string | null }, { text: string }>(
  `select text from populations where model_uid = (
     select uid from models where uid = ${UID} and population_id is not :known) order by part`,
);
