// A block is all the rows of one bucket of counts, as one run of numbers. Adding up a week of them takes Postgres
// hundreds of milliseconds and the app about ten, and only the newest few change, so the app keeps them in memory.
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { TALLIED_COLUMNS } from "./changes";
import type { WindowPart } from "./segments";
import { joined } from "./selection";

const ENTRY_COUNT_COLUMNS = ["series_id", "entries", ...TALLIED_COLUMNS];
export const ENTRY_COUNT_WIDTH: number = ENTRY_COUNT_COLUMNS.length;

/** Constant SQL for one of `TraceGroups`. */
export function packTraceGroup(byTrace: string, bySpan: string): string {
  return `concat_ws(',', ${byTrace}, ${bySpan}, cardinality(series), array_to_string(series, ','))`;
}

const PACKED_ROW = {
  entry_counts: `concat_ws(',', ${ENTRY_COUNT_COLUMNS})`,
  trace_counts: packTraceGroup("traces", "traces"),
};

export type CountsTable = keyof typeof PACKED_ROW;

export function unpack(numbers: string | null): Float64Array {
  return new Float64Array(JSON.parse(`[${numbers ?? ""}]`));
}

interface Place {
  grain: number;
  startMs: number;
  version: string;
}

/** Visits the blocks of those segments that have a grain, in any order. They are not gathered, so any range fits in memory. */
export async function visitBlocks(
  { db, project }: QueryScope,
  sql: Sql,
  counts: CountsTable,
  segments: WindowPart[],
  visit: (startMs: number, block: Float64Array) => void,
): Promise<void> {
  const within = segments.flatMap(({ grainMinutes, from, to }) =>
    grainMinutes ? [sql`(grain_minutes = ${grainMinutes} and bucket >= ${from} and bucket < ${to})`] : [],
  );
  if (within.length === 0) return;
  const places = await sql<Place[]>`
    select grain_minutes as grain, date_part('epoch', bucket) * 1000 as "startMs", version from count_versions
    where project_id = ${project.id} and counts = ${counts} and (${joined(sql, within, "or")})`;
  const keyOf = ({ grain, startMs }: Place): string => `${counts} ${project.id} ${grain} ${startMs}`;
  const missing: Place[] = [];
  for (const place of places) {
    const kept = db.cache.blocks.get(keyOf(place));
    if (kept?.version === place.version) visit(place.startMs, kept.block);
    else missing.push(place);
  }
  if (missing.length === 0) return;
  await sql<(Place & { numbers: string | null })[]>`
    select place.*, (
      select string_agg(${sql.unsafe(PACKED_ROW[counts])}, ',') from ${sql(counts)}
      where project_id = ${project.id} and grain_minutes = place.grain and bucket = to_timestamp(place."startMs" / 1000)
    ) as numbers
    from json_to_recordset(${JSON.stringify(missing)}::text::json) as place (grain int, "startMs" float8, version text)`.forEach(
    (read) => {
      const block = unpack(read.numbers);
      db.cache.blocks.set(keyOf(read), { version: read.version, block });
      visit(read.startMs, block);
    },
  );
}
