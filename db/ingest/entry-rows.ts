import { groupBy } from "@/lib/base/group-by";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import type { Entry, EntryKind } from "@/lib/model/entries";
import { finishedAfterMs } from "@/lib/model/runs";
import type { TraceSummary } from "@/lib/model/types";
import { priceCall } from "@/lib/prices/price-call";
import type { DerivedSpan, Usage } from "@/lib/spans/types";
import type { Column, Columns } from "../core/bulk";
import { contentId } from "../core/content-id";
import type { Catalog } from "./catalog";
import { digestOf } from "./digest";

export interface EntryRow {
  kind: EntryKind;
  trace: TraceSummary;
  /** The trace's duration and tokens are left out, since they would change with each new span. */
  mayGrow: boolean;
  startMs: number;
  durationMs: number;
  seriesId: number;
  usage: Usage;
  costNanos: number | null;
  source: DerivedSpan;
  digest: number | null;
}

/** The most that a column of tokens holds. A long run's sum can pass it. */
const MOST_TOKENS = 2 ** 31 - 1;
const TOKEN_KINDS = ["input", "output", "cacheRead", "cacheWrite", "reasoning"] as const;

export const tokensOf = (trace: TraceSummary): number => (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0);

export function spanRow(catalog: Catalog, trace: TraceSummary, { series, source }: Entry, mayGrow: boolean): EntryRow {
  const { span, usage } = source;
  const startMs = Math.floor(span.startUs / 1000);
  return {
    kind: series.kind,
    trace,
    mayGrow,
    startMs,
    durationMs: (span.endUs - span.startUs) / 1000,
    seriesId: catalog.seriesId(series, startMs, source.dimensions.kept),
    usage,
    costNanos: priceCall(source, usage, span.startUs / 1000),
    source,
    digest: null,
  };
}

/** It lasts until the run is finished, so that an alert's window meets it once it can be counted. */
export function runRow(catalog: Catalog, trace: TraceSummary, { series, source }: Entry, others: EntryRow[]): EntryRow {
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
  return {
    kind: "run",
    trace,
    mayGrow: false,
    startMs: trace.startTime.getTime(),
    durationMs: finishedAfterMs(trace),
    seriesId: catalog.seriesId(series, trace.startTime.getTime(), source.dimensions.kept),
    usage,
    costNanos: unpriced || !(usage.input || usage.output) ? null : costNanos,
    source,
    digest: null,
  };
}

/** A response's id stands in for its hash, which takes as long to make as all the rest. */
const STORED_VALUES = Object.entries(entryColumns(0)).map(([name, [, value]]) =>
  name === "response_hash" ? ({ source }: EntryRow): unknown => source.responseId : value,
);

/** Hashes what is stored of each, so that it is known again when its trace is next derived. */
export function addDigests(entries: EntryRow[]): void {
  for (const entry of entries) entry.digest = digestOf(entry, STORED_VALUES);
}

export function entryColumns(projectId: number): Columns<EntryRow> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", ({ trace }) => trace.traceId],
    trace_start_time: ["epoch_ms", ({ trace }) => trace.startTime.getTime()],
    trace_duration_ms: ["float8", ({ trace, mayGrow }) => (mayGrow ? null : trace.durationMs)],
    trace_tokens: ["bigint", ({ trace, mayGrow }) => (mayGrow ? null : tokensOf(trace))],
    span_id: ["hex", ({ source }) => source.span.spanId],
    start_time: ["epoch_ms", (entry) => entry.startMs],
    series_id: ["bigint", (entry) => entry.seriesId],
    duration_ms: ["real", (entry) => entry.durationMs],
    input_tokens: ["int", ({ usage }) => usage.input],
    output_tokens: ["int", ({ usage }) => usage.output],
    cache_read_tokens: ["int", ({ usage }) => usage.cacheRead],
    cache_write_tokens: ["int", ({ usage }) => usage.cacheWrite],
    reasoning_tokens: ["int", ({ usage }) => usage.reasoning],
    cost_nanos: ["bigint", (entry) => entry.costNanos],
    max_tokens: ["int", ({ source }) => source.maxTokens],
    retry_after_ms: ["int", ({ source }) => source.outcome.retry_after_ms],
    attempt: ["smallint", ({ source }) => source.outcome.attempt],
    asked_for_tool: ["boolean", ({ source }) => source.role === "call" && source.tools.length > 0],
    finish_raw: ["text", ({ source }) => source.outcome.finish_raw],
    block_source: ["text", ({ source }) => source.outcome.block_source],
    response_hash: [
      "bigint",
      ({ kind, source }) => (kind !== "run" && source.responseId ? contentId(source.responseId) : null),
    ],
    user_id: ["text", ({ source }) => source.dimensions.user],
    session_id: ["text", ({ source }) => source.dimensions.session],
    kept: ["jsonb", ({ source }) => source.dimensions.kept && JSON.stringify(source.dimensions.kept)],
    digest: ["bigint", (entry) => entry.digest],
  };
}

/** The entries of one series in one minute. */
export function groupForCounts(entries: EntryRow[]): EntryRow[][] {
  return [...groupBy(entries, (entry) => `${entry.seriesId} ${Math.floor(entry.startMs / MINUTE_MS)}`).values()];
}

export function entryChangeColumns(projectId: number): Columns<EntryRow[]> {
  const sum = (of: (entry: EntryRow) => number | null | undefined): Column<EntryRow[]> => [
    "bigint",
    (group) => group.reduce((total, entry) => total + (of(entry) ?? 0), 0),
  ];
  const tokens = (kind: keyof Usage): Column<EntryRow[]> => sum(({ usage }) => usage[kind]);
  return {
    project_id: ["int", () => projectId],
    bucket: ["epoch_ms", ([first]) => first && +floorTo(first.startMs, MINUTE_MS)],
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
