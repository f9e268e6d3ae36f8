import { groupBy } from "@/lib/base/group-by";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import { entriesOf } from "@/lib/model/entries";
import { summarizeTrace } from "@/lib/model/summarize";
import type { TraceSummary } from "@/lib/model/types";
import { outcomeBits } from "@/lib/outcome/bits";
import { priceCall } from "@/lib/prices/price-call";
import { deriveTrace, RULES_VERSION } from "@/lib/spans/derive-trace";
import type { DerivedSpan, StoredLog, StoredSpan, Usage } from "@/lib/spans/types";
import type { Column, Columns } from "../core/bulk";
import type { Catalog } from "./catalog";

export interface EntryRow {
  trace: TraceSummary;
  startMs: number;
  seriesId: number;
  costNanos: number | null;
  source: DerivedSpan;
}

/** All that follows from a trace's spans and log records. */
export interface DerivedRows {
  summary: TraceSummary;
  entries: EntryRow[];
  /** Distinct and ascending. */
  seriesIds: number[];
  lastSpanMs: number;
}

export function deriveRows(catalog: Catalog, traceId: string, stored: StoredSpan[], logs: StoredLog[]): DerivedRows {
  const spans = deriveTrace(stored, logs);
  const summary = summarizeTrace(traceId, spans);
  const entries = entriesOf(summary, spans).map(({ series, source }) => ({
    trace: summary,
    startMs: Math.floor(source.span.startUs / 1000),
    seriesId: catalog.seriesId(series, Math.floor(source.span.startUs / 1000)),
    costNanos: priceCall(source, source.usage, source.span.startUs / 1000),
    source,
  }));
  const seriesIds = [...new Set(entries.map((entry) => entry.seriesId))].sort((a, b) => a - b);
  return { summary, entries, seriesIds, lastSpanMs: Math.ceil((spans.at(-1)?.span.startUs ?? 0) / 1000) };
}

const tokensOf = (trace: TraceSummary): number => (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0);

export function traceColumns(projectId: number): Columns<DerivedRows> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", ({ summary }) => summary.traceId],
    start_time: ["epoch_ms", ({ summary }) => +summary.startTime],
    last_entry_time: ["epoch_ms", ({ entries }) => entries.at(-1)?.startMs],
    first_span_time: ["epoch_ms", ({ summary }) => +summary.startTime],
    last_span_time: ["epoch_ms", ({ lastSpanMs }) => lastSpanMs],
    duration_ms: ["float8", ({ summary }) => summary.durationMs],
    input_tokens: ["bigint", ({ summary }) => summary.inputTokens],
    output_tokens: ["bigint", ({ summary }) => summary.outputTokens],
    tokens: ["bigint", ({ summary }) => tokensOf(summary)],
    span_count: ["int", ({ summary }) => summary.spanCount],
    call_count: ["int", ({ summary }) => summary.callCount],
    outcomes: ["int", ({ summary }) => outcomeBits(summary.chips) | outcomeBits(summary.marks)],
    rules_version: ["smallint", () => RULES_VERSION],
    errored: ["boolean", ({ summary }) => summary.errored],
    has_root: ["boolean", ({ summary }) => summary.hasRoot],
    series: ["text", ({ seriesIds }) => `{${seriesIds}}`, "?::bigint[]"],
    name: ["text", ({ summary }) => summary.name],
    service: ["text", ({ summary }) => summary.service],
  };
}

export function entryColumns(projectId: number): Columns<EntryRow> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", ({ trace }) => trace.traceId],
    trace_start_time: ["epoch_ms", ({ trace }) => +trace.startTime],
    trace_duration_ms: ["float8", ({ trace }) => trace.durationMs],
    trace_tokens: ["bigint", ({ trace }) => tokensOf(trace)],
    span_id: ["hex", ({ source }) => source.span.spanId],
    start_time: ["epoch_ms", (entry) => entry.startMs],
    series_id: ["bigint", (entry) => entry.seriesId],
    duration_ms: ["real", ({ source }) => (source.span.endUs - source.span.startUs) / 1000],
    input_tokens: ["int", ({ source }) => source.usage.input],
    output_tokens: ["int", ({ source }) => source.usage.output],
    cache_read_tokens: ["int", ({ source }) => source.usage.cacheRead],
    cache_write_tokens: ["int", ({ source }) => source.usage.cacheWrite],
    reasoning_tokens: ["int", ({ source }) => source.usage.reasoning],
    cost_nanos: ["bigint", (entry) => entry.costNanos],
    max_tokens: ["int", ({ source }) => source.maxTokens],
    retry_after_ms: ["int", ({ source }) => source.outcome.retry_after_ms],
    attempt: ["smallint", ({ source }) => source.outcome.attempt],
    asked_for_tool: ["boolean", ({ source }) => source.role === "call" && source.tools.length > 0],
    finish_raw: ["text", ({ source }) => source.outcome.finish_raw],
    block_source: ["text", ({ source }) => source.outcome.block_source],
    user_id: ["text", ({ source }) => source.dimensions.user],
    session_id: ["text", ({ source }) => source.dimensions.session],
    kept: ["jsonb", ({ source }) => source.dimensions.kept && JSON.stringify(source.dimensions.kept)],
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
  const tokens = (kind: keyof Usage): Column<EntryRow[]> => sum(({ source }) => source.usage[kind]);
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
    priced_tokens: sum(({ costNanos, source: { usage } }) =>
      costNanos === null ? 0 : (usage.input ?? 0) + (usage.output ?? 0),
    ),
  };
}
