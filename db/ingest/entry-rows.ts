import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS } from "@/lib/base/time";
import type { Entry, EntryKind } from "@/lib/model/entries";
import { finishedAfterMs } from "@/lib/model/runs";
import type { TraceSummary } from "@/lib/model/types";
import { priceWithCompaction } from "@/lib/prices/price-call";
import type { Usage } from "@/lib/spans/types";
import type { Column, Columns } from "../core/bulk";
import { contentId } from "../core/content-id";
import type { Catalog } from "./catalog";
import { digestOf } from "./digest";

/** Only values, so that the spans they came from are garbage while the row waits to be written. */
export interface EntryRow {
  kind: EntryKind;
  traceId: string;
  traceStartMs: number;
  /** This and the tokens are null while the trace may grow, since they would change with each new span. */
  traceDurationMs: number | null;
  traceTokens: number | null;
  spanId: string;
  startMs: number;
  durationMs: number;
  seriesId: number;
  usage: Usage;
  costNanos: number | null;
  maxTokens: number | undefined;
  retryAfterMs: number | undefined;
  attempt: number | undefined;
  askedForTool: boolean;
  finishRaw: string | undefined;
  blockSource: string | undefined;
  responseId: string | undefined;
  userId: string | undefined;
  sessionId: string | undefined;
  kept: string | undefined;
  digest: number | null;
}

type Measures = Pick<EntryRow, "startMs" | "durationMs" | "usage" | "costNanos">;

/** The most that a column of tokens holds. A long run's sum can pass it. */
const MOST_TOKENS = 2 ** 31 - 1;
const TOKEN_KINDS = ["input", "output", "cacheRead", "cacheWrite", "reasoning"] as const;

export const tokensOf = (trace: TraceSummary): number => (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0);

function entryRow(
  catalog: Catalog,
  trace: TraceSummary,
  { series, source }: Entry,
  { startMs, durationMs, usage, costNanos }: Measures,
  mayGrow: boolean,
): EntryRow {
  const { outcome, dimensions } = source;
  return {
    kind: series.kind,
    traceId: trace.traceId,
    traceStartMs: trace.startTime.getTime(),
    traceDurationMs: mayGrow ? null : trace.durationMs,
    traceTokens: mayGrow ? null : tokensOf(trace),
    spanId: source.span.spanId,
    startMs,
    durationMs,
    seriesId: catalog.seriesId(series, startMs, dimensions.kept),
    usage,
    costNanos,
    maxTokens: source.maxTokens,
    retryAfterMs: outcome.retry_after_ms,
    attempt: outcome.attempt,
    askedForTool: source.role === "call" && source.tools.length > 0,
    finishRaw: outcome.finish_raw,
    blockSource: outcome.block_source,
    responseId: series.kind === "run" ? undefined : source.responseId,
    userId: dimensions.user,
    sessionId: dimensions.session,
    kept: dimensions.kept && JSON.stringify(dimensions.kept),
    digest: null,
  };
}

export function spanRow(catalog: Catalog, trace: TraceSummary, entry: Entry, mayGrow: boolean): EntryRow {
  const { span, usage } = entry.source;
  const measures: Measures = {
    startMs: Math.floor(span.startUs / 1000),
    durationMs: (span.endUs - span.startUs) / 1000,
    usage,
    costNanos: priceWithCompaction(entry.source, span.startUs / 1000),
  };
  return entryRow(catalog, trace, entry, measures, mayGrow);
}

/** It lasts until the run is finished, so that an alert's window meets it once it can be counted. */
export function runRow(catalog: Catalog, trace: TraceSummary, entry: Entry, others: EntryRow[]): EntryRow {
  const usage: Usage = {};
  let [costNanos, unpriced] = [0, false];
  for (const call of others) {
    if (call.kind !== "call") continue;
    for (const kind of TOKEN_KINDS) {
      const tokens = call.usage[kind];
      if (tokens !== undefined) usage[kind] = Math.min(MOST_TOKENS, (usage[kind] ?? 0) + tokens);
    }
    costNanos += call.costNanos ?? 0;
    unpriced ||= call.costNanos === null && Boolean(call.usage.input || call.usage.output);
  }
  const measures: Measures = {
    startMs: trace.startTime.getTime(),
    durationMs: finishedAfterMs(trace),
    usage,
    costNanos: unpriced || !(usage.input || usage.output) ? null : costNanos,
  };
  return entryRow(catalog, trace, entry, measures, false);
}

/** The response's id stands for its hash, which costs as much as all the rest. */
const STORED_VALUES = Object.entries(entryColumns(0)).map(([name, [, value]]) =>
  name === "response_hash" ? ({ responseId }: EntryRow): unknown => responseId : value,
);

/** Hashes what is stored of each, so that it is known again when its trace is next derived. */
export function addDigests(entries: EntryRow[]): void {
  for (const entry of entries) entry.digest = digestOf(entry, STORED_VALUES);
}

export function entryColumns(projectId: number): Columns<EntryRow> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (entry) => entry.traceId],
    trace_start_time: ["epoch_ms", (entry) => entry.traceStartMs],
    trace_duration_ms: ["float8", (entry) => entry.traceDurationMs],
    trace_tokens: ["bigint", (entry) => entry.traceTokens],
    span_id: ["hex", (entry) => entry.spanId],
    start_time: ["epoch_ms", (entry) => entry.startMs],
    series_id: ["bigint", (entry) => entry.seriesId],
    duration_ms: ["real", (entry) => entry.durationMs],
    input_tokens: ["int", ({ usage }) => usage.input],
    output_tokens: ["int", ({ usage }) => usage.output],
    cache_read_tokens: ["int", ({ usage }) => usage.cacheRead],
    cache_write_tokens: ["int", ({ usage }) => usage.cacheWrite],
    reasoning_tokens: ["int", ({ usage }) => usage.reasoning],
    cost_nanos: ["bigint", (entry) => entry.costNanos],
    max_tokens: ["int", (entry) => entry.maxTokens],
    retry_after_ms: ["int", (entry) => entry.retryAfterMs],
    attempt: ["smallint", (entry) => entry.attempt],
    asked_for_tool: ["boolean", (entry) => entry.askedForTool],
    finish_raw: ["text", (entry) => entry.finishRaw],
    block_source: ["text", (entry) => entry.blockSource],
    response_hash: ["bigint", ({ responseId }) => (responseId ? contentId(responseId) : null)],
    user_id: ["text", (entry) => entry.userId],
    session_id: ["text", (entry) => entry.sessionId],
    kept: ["jsonb", (entry) => entry.kept],
    digest: ["bigint", (entry) => entry.digest],
  };
}

/** The entries of one series in one minute. */
export function groupForCounts(entries: EntryRow[]): EntryRow[][] {
  const byMinute = groupBy(entries, ({ startMs }) => Math.floor(startMs / MINUTE_MS));
  return [...byMinute.values()].flatMap((ofMinute) => [...groupBy(ofMinute, ({ seriesId }) => seriesId).values()]);
}

export function entryChangeColumns(projectId: number): Columns<EntryRow[]> {
  const sum = (of: (entry: EntryRow) => number | null | undefined): Column<EntryRow[]> => [
    "bigint",
    (group) => group.reduce((total, entry) => total + (of(entry) ?? 0), 0),
  ];
  const tokens = (kind: keyof Usage): Column<EntryRow[]> => sum(({ usage }) => usage[kind]);
  return {
    project_id: ["int", () => projectId],
    bucket: ["epoch_ms", ([first]) => first && first.startMs - (first.startMs % MINUTE_MS)],
    series_id: ["bigint", ([first]) => first?.seriesId],
    entries: ["bigint", (group) => group.length],
    input_tokens: tokens("input"),
    output_tokens: tokens("output"),
    cache_read_tokens: tokens("cacheRead"),
    cache_write_tokens: tokens("cacheWrite"),
    cost_nanos: sum(({ costNanos }) => costNanos),
    priced_tokens: sum(({ costNanos, usage }) => (costNanos === null ? 0 : (usage.input ?? 0) + (usage.output ?? 0))),
  };
}
