import { groupBy } from "@/lib/base/group-by";
import {
  addEndings,
  type CoverageReport,
  type EndingCounts,
  type Oddity,
  type SampledService,
  type ServiceSender,
  type Sighting,
} from "@/lib/coverage/report";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { countOutcomes, totalOf } from "@/lib/model/rates";
import { bucketMsFor, resolveTime } from "@/lib/model/time-range";
import { unknownAmong } from "@/lib/model/unknown";
import { FIELD_NAMES } from "@/lib/outcome/fields";
import { MISHANDLING_MARKS, type MishandlingMark } from "@/lib/outcome/names";
import { sumCounted } from "@/lib/stats/weights";
import type { QueryScope } from "../core/scope";
import { inWindow } from "../counts/entry-time";
import { fromMatchingEntries, joined, type Selection, select } from "../counts/selection";
import { type Tally, tallyEntries } from "../counts/tally";
import { listRejections } from "../ingest/rejections";
import { listOverflows } from "./overflow";

const COLUMNS = [
  "kind",
  "service",
  "sender",
  "outcomes",
  "streaming",
  "unknown_finish",
  "dropped_fields",
  "clock_ahead",
] as const;
type Column = (typeof COLUMNS)[number];
type Row = Tally<Column>;
/** Newest bucket first. */
type Rows = [Row, ...Row[]];
type FindLast = (rows: Rows, by: Column[]) => Promise<Sighting | null>;

const MAX_SOURCES = 200;
const MAX_WORDS = 50;
/** Few enough to be answered from coarse counts, yet they narrow the search for a group's newest span. */
const BUCKETS = 8;

function lastFinder(scope: QueryScope, selection: Selection, bucketMs: number): FindLast {
  const sql = scope.db.reader;
  return async ([row], by) => {
    const same = by.map((column) =>
      row[column] === null ? sql`s.${sql(column)} is null` : sql`s.${sql(column)} = ${row[column]}`,
    );
    const [last] = await sql<Sighting[]>`
      select e.start_time as time, replace(e.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId"
      ${fromMatchingEntries(scope, selection)} and ${joined(sql, same, "and")}
        and ${inWindow(sql, selection, { from: row.bucket, to: new Date(+row.bucket + bucketMs) })}
      order by e.start_time desc limit 1`;
    return last ?? null;
  };
}

function endingsOf(row: Row): EndingCounts {
  const { bad, total, weighted } = unknownAmong([row]);
  return { calls: total, notReported: bad, notReportedStreams: row.streaming ? bad : 0, weighted };
}

function sampledServices(calls: Row[]): SampledService[] {
  return [...groupBy(calls, ({ service }) => service)]
    .flatMap(([service, rows]) => {
      const { count, weighted } = sumCounted(rows);
      return weighted === undefined ? [] : [{ service, calls: count, estimatedCalls: Math.round(weighted) }];
    })
    .sort((a, b) => b.estimatedCalls - a.estimatedCalls)
    .slice(0, MAX_WORDS);
}

async function sourcesOf(
  calls: Row[],
  findLast: FindLast,
): Promise<{ sources: ServiceSender[]; sourcesLeftOut: number }> {
  const groups = [...groupBy(calls, ({ service, sender }) => JSON.stringify([service, sender]))]
    .map(([key, rows]) => ({ key, rows, counts: addEndings(rows.map(endingsOf)) }))
    .sort(
      (a, b) =>
        b.counts.notReported - a.counts.notReported || b.counts.calls - a.counts.calls || a.key.localeCompare(b.key),
    );
  const sources: ServiceSender[] = [];
  // One at a time, so that a page load does not take every connection.
  for (const { rows, counts } of groups.slice(0, MAX_SOURCES)) {
    const last = await findLast(rows, ["kind", "service", "sender"]);
    sources.push({ service: rows[0].service, sender: rows[0].sender ?? "otel", ...counts, last });
  }
  return { sources, sourcesLeftOut: groups.length - sources.length };
}

async function odditiesOf<Value extends string>(
  groups: [Value, Rows][],
  column: Column,
  findLast: FindLast,
): Promise<Oddity<Value>[]> {
  const oddities: Oddity<Value>[] = [];
  for (const [value, rows] of groups.sort(([, a], [, b]) => totalOf(b) - totalOf(a)).slice(0, MAX_WORDS)) {
    const services = [...new Set(rows.map(({ service }) => service))].sort();
    oddities.push({ value, count: totalOf(rows), services, last: await findLast(rows, [column]) });
  }
  return oddities;
}

/** Each by the lead that most of its newest spans had. */
async function fastClocksOf(rows: Row[], findLast: FindLast): Promise<Oddity[]> {
  const ahead = rows.filter((row) => row.clock_ahead).sort((a, b) => +b.bucket - +a.bucket || b.count - a.count);
  const clocks: Oddity[] = [];
  for (const [service, own] of [...groupBy(ahead, (row) => row.service)].slice(0, MAX_WORDS)) {
    const last = await findLast(own, ["service", "clock_ahead"]);
    clocks.push({ value: own[0].clock_ahead ?? "", count: totalOf(own), services: [service], last });
  }
  return clocks;
}

/** The newest span is in one of the newest traces, unless it is in a long one, whose calls then tell. */
async function lastSpanTime({ db, project, now }: QueryScope, sources: ServiceSender[]): Promise<Date | null> {
  const [newest] = await db.reader<{ time: Date | null }[]>`
    select max(last_span_time) as time from (
      select least(last_span_time, start_time + duration_ms * interval '1 millisecond') as last_span_time from traces
      where project_id = ${project.id} and start_time >= ${retentionStart(project, now)} and span_count > 0
      order by start_time desc limit 200) newest`;
  const times = [newest?.time, ...sources.map(({ last }) => last?.time)].flatMap((time) => (time ? [+time] : []));
  return times.length > 0 ? new Date(Math.max(...times)) : null;
}

/** What the project's senders did and did not tell. How calls ended does not narrow it. */
export async function coverageReport(scope: QueryScope, asked: TraceFilter): Promise<CoverageReport> {
  const filter = denominatorOf(asked);
  const window = resolveTime(filter.time, scope.now);
  const bucketMs = bucketMsFor(window, BUCKETS);
  const [rows, selection, rejections, overflows] = await Promise.all([
    tallyEntries(scope, filter, { by: [...COLUMNS], unit: ["call", "step", "trace"], bucketMs }),
    select(scope, filter),
    listRejections(scope, window),
    listOverflows(scope, filter),
  ]);
  rows.sort((a, b) => +b.bucket - +a.bucket);
  const findLast = lastFinder(scope, selection, bucketMs);
  const calls = rows.filter(({ kind }) => kind === "call");
  const words = [...groupBy(calls, (row) => row.unknown_finish ?? "")].filter(([word]) => word);
  const dropped = FIELD_NAMES.flatMap((field) => [
    ...groupBy(
      rows.filter((row) => row.dropped_fields?.split(",").includes(field)),
      () => field,
    ),
  ]);
  const [sources, unknownFinishWords, droppedFields, fastClocks] = await Promise.all([
    sourcesOf(calls, findLast),
    odditiesOf(words, "unknown_finish", findLast),
    odditiesOf(dropped, "dropped_fields", findLast),
    fastClocksOf(rows, findLast),
  ]);
  const counts = countOutcomes(calls);
  const calling = new Set(calls.map(({ service }) => service));
  return {
    ...addEndings(calls.map(endingsOf)),
    ...sources,
    lastSpanTime: await lastSpanTime(scope, sources.sources),
    servicesWithoutCalls: [...new Set(rows.map(({ service }) => service))].filter((name) => !calling.has(name)).sort(),
    mishandled: Object.fromEntries(MISHANDLING_MARKS.map((mark) => [mark, counts[mark]])) as Record<
      MishandlingMark,
      number
    >,
    unknownFinishWords,
    droppedFields,
    fastClocks,
    overflows,
    sampled: sampledServices(calls),
    rejections: rejections.sort((a, b) => b.records - a.records),
  };
}
