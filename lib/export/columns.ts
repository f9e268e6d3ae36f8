import { isOneOf } from "@/lib/base/values";
import { CONTEXT_KEYS } from "@/lib/model/dimensions";
import type { Series } from "@/lib/model/entries";
import { ownName } from "@/lib/model/own-dimensions";
import type { Project } from "@/lib/model/project";
import type { TraceRow } from "@/lib/model/types";
import { chipsAndMarksOf } from "@/lib/outcome/bits";

export const EXPORT_FORMATS = ["csv", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_ROWS = ["traces", "calls"] as const;

export type ExportValue = string | number | boolean | string[] | null;

/** In the order written. Scripts rely on the names and the order, so append only. */
export type ExportColumns<Row> = Record<string, (row: Row) => ExportValue>;

export const TRACE_COLUMNS: ExportColumns<TraceRow> = {
  trace_id: (trace) => trace.traceId,
  start_time: (trace) => trace.startTime.toISOString(),
  name: (trace) => trace.name,
  service: (trace) => trace.service,
  chips: (trace) => trace.chips,
  marks: (trace) => trace.marks,
  errored: (trace) => trace.errored,
  duration_ms: (trace) => trace.durationMs,
  span_count: (trace) => trace.spanCount,
  call_count: (trace) => trace.callCount,
  input_tokens: (trace) => trace.inputTokens,
  output_tokens: (trace) => trace.outputTokens,
  models: (trace) => trace.models,
  span_id: ({ focus }) => focus?.spanId ?? null,
  cause: ({ focus }) => focus?.cause ?? null,
  error_kind: ({ focus }) => focus?.errorKind ?? null,
  impact: ({ focus }) => focus?.impact ?? null,
  environment: (trace) => trace.environment,
  release: (trace) => trace.release,
  user: (trace) => trace.user,
  session: (trace) => trace.session,
  ending: (trace) => trace.ending,
  running: (trace) => trace.running,
  weight: (trace) => trace.weight,
};

export interface ExportedCall extends Series {
  trace_id: string;
  span_id: string;
  start_time: Date;
  duration_ms: number;
  input_tokens: number | null;
  output_tokens: number | null;
  reasoning_tokens: number | null;
  cache_read_tokens: number | null;
  cache_write_tokens: number | null;
  max_tokens: number | null;
  attempt: number | null;
  retry_after_ms: number | null;
  finish_raw: string | null;
  block_source: string | null;
  user: string | null;
  session: string | null;
  kept: Record<string, string | null> | null;
}

function asStored(...names: Exclude<keyof ExportedCall, "start_time" | "kept">[]): ExportColumns<ExportedCall> {
  return Object.fromEntries(names.map((name) => [name, (call: ExportedCall) => call[name] ?? null]));
}

const FIRST_CONTEXT_KEYS = [
  "service",
  "environment",
  "release",
  "operation",
  "prompt_version",
  "user",
  "session",
] as const;

export const CALL_COLUMNS: ExportColumns<ExportedCall> = {
  ...asStored("trace_id", "span_id"),
  start_time: (call) => call.start_time.toISOString(),
  chips: (call) => chipsAndMarksOf(call.outcomes).chips,
  marks: (call) => chipsAndMarksOf(call.outcomes).marks,
  ...asStored("cause", "error_kind", "impact", "finish_raw", "block_source", "attempt", "retry_after_ms"),
  ...asStored("model", "provider", "streaming", "duration_ms", "max_tokens"),
  ...asStored("input_tokens", "output_tokens", "reasoning_tokens", "cache_read_tokens", "cache_write_tokens"),
  ...asStored(...FIRST_CONTEXT_KEYS),
  weight: (call) => call.weight ?? 1,
  ...asStored(...CONTEXT_KEYS.filter((key) => !isOneOf(FIRST_CONTEXT_KEYS, key))),
};

/** The project's own dimensions come after all the other columns. */
export function withOwnColumns<Row extends Partial<Pick<ExportedCall, "kept">>>(
  columns: ExportColumns<Row>,
  { dimensions }: Project,
): ExportColumns<Row> {
  const own = dimensions.map(({ key }) => [ownName(key), ({ kept }: Row) => kept?.[key] ?? null]);
  return { ...columns, ...Object.fromEntries(own) };
}
