import { entriesOf, runEntryOf } from "@/lib/model/entries";
import { finishedAfterMs, isRunning } from "@/lib/model/runs";
import { summarizeTrace } from "@/lib/model/summarize";
import type { TraceSummary } from "@/lib/model/types";
import { outcomeBits } from "@/lib/outcome/bits";
import { deriveTrace, RULES_VERSION } from "@/lib/spans/derive-trace";
import type { StoredLog, StoredSpan } from "@/lib/spans/types";
import type { Columns } from "../core/bulk";
import type { Catalog } from "./catalog";
import { addDigests, type EntryRow, runRow, spanRow, tokensOf } from "./entry-rows";

/** Some runs go on long after their root has ended, so a trace with more entries than this is taken to grow still. */
const FEW_ENTRIES = 16;

/** All that follows from a trace's spans and log records. */
export interface DerivedRows {
  summary: TraceSummary;
  /** In order of start, without those that are stored already. */
  entries: EntryRow[];
  /** The digests of those. */
  unchanged: number[];
  lastEntryMs: number;
  /** Distinct and ascending. */
  seriesIds: number[];
  /** As sent, which is how spans are stored. */
  lastSpanMs: number;
  /** When a run that is still running will be finished. */
  finishesAtMs: number | null;
}

export function deriveRows(
  catalog: Catalog,
  traceId: string,
  stored: StoredSpan[],
  logs: StoredLog[],
  now: Date = new Date(),
  storedDigests?: ReadonlySet<number | null>,
): DerivedRows {
  const spans = deriveTrace(stored, logs);
  const summary = summarizeTrace(traceId, spans);
  const running = isRunning(summary, now);
  const ofSpans = entriesOf(summary, spans, running);
  const mayGrow = running || ofSpans.length > FEW_ENTRIES;
  const entries = ofSpans.map((entry) => spanRow(catalog, summary, entry, mayGrow));
  if (mayGrow) addDigests(entries);
  const run = running ? null : runEntryOf(summary, spans);
  if (run) entries.unshift(runRow(catalog, summary, run, entries));
  const isStored = ({ digest }: EntryRow): boolean => digest !== null && !!storedDigests?.has(digest);
  return {
    summary,
    // Dropped at once: most of a long trace is unchanged, and would otherwise outlive a collection of young garbage.
    entries: storedDigests ? entries.filter((entry) => !isStored(entry)) : entries,
    unchanged: storedDigests ? entries.filter(isStored).map(({ digest }) => digest as number) : [],
    lastEntryMs: (entries.at(-1) as EntryRow).startMs,
    seriesIds: [...new Set(entries.map((entry) => entry.seriesId))].sort((a, b) => a - b),
    lastSpanMs: Math.ceil(stored.reduce((last, { startUs }) => Math.max(last, startUs), 0) / 1000),
    finishesAtMs: running ? Math.ceil(summary.startTime.getTime() + finishedAfterMs(summary)) : null,
  };
}

export function traceColumns(projectId: number): Columns<DerivedRows> {
  const now = Date.now();
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", ({ summary }) => summary.traceId],
    start_time: ["epoch_ms", ({ summary }) => summary.startTime.getTime()],
    last_entry_time: ["epoch_ms", ({ lastEntryMs }) => lastEntryMs],
    first_span_time: ["epoch_ms", ({ summary }) => summary.startTime.getTime()],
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
    has_root: ["boolean", ({ summary }) => summary.isClosed],
    ending: ["text", ({ summary }) => summary.ending],
    deciding_span_id: ["hex", ({ summary }) => summary.decidingSpanId],
    arrived_at: ["epoch_ms", () => now],
    derive_at: ["epoch_ms", ({ finishesAtMs }) => finishesAtMs],
    series: ["text", ({ seriesIds }) => `{${seriesIds}}`, "?::bigint[]"],
    name: ["text", ({ summary }) => summary.name],
    agent_name: ["text", ({ summary }) => summary.betterName],
    service: ["text", ({ summary }) => summary.service],
  };
}
