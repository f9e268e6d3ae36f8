import type { Series } from "@/lib/traces/entries";
import type { TraceFilter } from "@/lib/traces/filter";
import type { TimeWindow } from "@/lib/traces/time-range";
import { TOKEN_COLUMNS } from "../counts/changes";
import { segmentsOf } from "../counts/segments";
import type { QueryScope } from "./scope";
import { type Fragment, joined, type Selection, select } from "./selection";

export interface TallyOptions<By extends keyof Series> {
  /** Grouping by `outcomes` gives a bit set: see `outcomesOf`. */
  by: By[];
  /** Also group by time, in buckets aligned to UTC. Whole minutes, hours or days are the cheapest. */
  bucketMs?: number;
  /** Calls unless stated. Add `step` for failed tools and embeddings. */
  kinds?: Series["kind"][];
  /** Reach past the retention into the hourly counts, whose traces can no longer be listed. */
  history?: boolean;
}

export interface TallyMeasures {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
  count: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

/** Rows of (bucket, series_id, entries, token sums) that add up to a selection's window, or null if it is empty. */
export function countedRows(
  { db, project, now }: QueryScope,
  { window, retained, entryCondition }: Selection,
  { bucketMs, history = false }: Pick<TallyOptions<never>, "bucketMs" | "history">,
): Fragment | null {
  const sql = db.reader;
  const tokens = sql.unsafe(TOKEN_COLUMNS.join(", "));
  const fromEntries = ({ from, to }: TimeWindow): Fragment => sql`
    select start_time as bucket, series_id, 1::bigint as entries, ${sql.unsafe(TOKEN_COLUMNS.map((column) => `${column}::bigint`).join(", "))}
    from entries e
    where project_id = ${project.id} and start_time >= ${from > retained.from ? from : retained.from} and start_time < ${to}
      and ${entryCondition ?? sql`true`}`;
  const fromCounts = (table: Fragment, { from, to }: TimeWindow): Fragment => sql`
    select bucket, series_id, entries, ${tokens} from ${table} and project_id = ${project.id} and bucket >= ${from} and bucket < ${to}`;

  const segments = entryCondition
    ? [{ ...retained, grainMinutes: null }]
    : segmentsOf(history ? window : retained, now, bucketMs);
  const sources = segments.map((segment) =>
    segment.grainMinutes
      ? fromCounts(sql`entry_counts where grain_minutes = ${segment.grainMinutes}`, segment)
      : fromEntries(segment),
  );
  const counted = segments.filter((segment) => segment.grainMinutes);
  if (counted.length > 0) {
    const within = counted.map(({ from, to }) => sql`(bucket >= ${from} and bucket < ${to})`);
    sources.push(fromCounts(sql`entry_count_changes where (${joined(sql, within, "or")})`, window));
  }
  return sources.length > 0 ? joined(sql, sources, "union all") : null;
}

/** Counts the calls that match a filter, exactly: from the stored counts where they fit, and the calls at the ragged edges. */
export async function tallyCalls<By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  options: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const { by, bucketMs, kinds = ["call"] } = options;
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const rows = countedRows(scope, selection, options);
  if (!rows) return [];

  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', c.bucket, 'epoch')`
    : sql`'epoch'::timestamptz`;
  const groups = [bucket, ...by.map((column) => sql`s.${sql(column as string)}`)];
  return await sql<Tally<By>[]>`
    select ${joined(sql, [sql`${bucket} as bucket`, ...groups.slice(1)], ",")}, sum(entries::float8) as count,
      ${sql.unsafe(TOKEN_COLUMNS.map((column) => `coalesce(sum(${column}::float8), 0) as ${column}`).join(", "))}
    from (${rows}) c join series s on s.id = c.series_id
    where ${selection.seriesCondition} and s.kind = any(${kinds}::text[])
    group by ${sql.unsafe(groups.map((_, index) => index + 1).join(", "))}
    having sum(entries::float8) <> 0`;
}
