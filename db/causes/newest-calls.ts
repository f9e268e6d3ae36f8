import type { TimeWindow } from "@/lib/base/time";
import type { CallRecord } from "@/lib/causes/fit/types";
import type { TraceFilter } from "@/lib/model/filter";
import { bucketMsFor, resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { inWindow } from "../counts/entry-time";
import { fromMatchingEntries, select } from "../counts/selection";
import { tallyEntries } from "../counts/tally";

const MOST_BUCKETS = 200;
/** Up to this many calls, reading them all by series is sure to be quick. More are dense enough to find by time. */
const FEW_CALLS = 20_000;

const RECORD_COLUMNS = `replace(e.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId",
  e.start_time as start, s.outcomes, s.impact, s.service, s.operation, s.model, s.provider, s.release,
  s.prompt_version as "promptVersion", e.user_id as "user", e.max_tokens as "limit", e.input_tokens as input,
  e.output_tokens as output, e.reasoning_tokens as reasoning, e.asked_for_tool as "askedForTool",
  e.finish_raw as "finishRaw", e.block_source as "blockSource", e.retry_after_ms as "retryAfterMs", e.attempt,
  coalesce(s.weight, 1) as weight`;

/** From the stored counts: the shortest run of buckets that holds the newest calls, and how many it holds. */
async function newestSlice(
  scope: QueryScope,
  filter: TraceFilter,
  limit: number,
): Promise<(TimeWindow & { calls: number }) | undefined> {
  const bucketMs = bucketMsFor(resolveTime(filter.time, scope.now), MOST_BUCKETS);
  const buckets = (await tallyEntries(scope, filter, { by: [], bucketMs })).toSorted((a, b) => +b.bucket - +a.bucket);
  if (!buckets[0]) return undefined;
  const slice = { from: buckets[0].bucket, to: new Date(+buckets[0].bucket + bucketMs), calls: 0 };
  for (const { bucket, count } of buckets) {
    if (slice.calls >= limit) break;
    slice.from = bucket;
    slice.calls += count;
  }
  return slice;
}

/** The newest calls that match, oldest first. The work follows `limit`, and not the number of calls in the range. */
export async function newestCalls(scope: QueryScope, filter: TraceFilter, limit: number): Promise<CallRecord[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  // A user, session or trace has an index of its own.
  let [narrowing, byTime] = [sql`true`, false];
  if (!selection.entryCondition) {
    const slice = await newestSlice(scope, filter, limit);
    if (!slice) return [];
    narrowing = sql`${inWindow(sql, selection, slice)}
      and e.series_id = any(array(select s.id from series s where ${selection.seriesCondition}))`;
    byTime = slice.calls > FEW_CALLS;
  }
  // Adding nothing to the time keeps the planner from walking the time index past millions of other calls.
  const order = byTime ? sql`e.start_time` : sql`e.start_time + interval '0'`;
  const calls = await sql<CallRecord[]>`
    select ${sql.unsafe(RECORD_COLUMNS)} ${fromMatchingEntries(scope, selection)} and s.kind = 'call' and ${narrowing}
    order by ${order} desc limit ${limit}`;
  return calls.toReversed();
}
