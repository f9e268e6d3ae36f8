import { groupBy } from "@/lib/base/group-by";
import type { Series } from "@/lib/model/entries";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { isRunning } from "@/lib/model/runs";
import type { FocusSpan, TraceRow, TraceSummary } from "@/lib/model/types";
import { drawnAs, OUTCOMES_BY_SEVERITY, outcomeBits, outcomesOf, worstOutcome } from "@/lib/outcome/bits";
import { outcomesAsked } from "@/lib/traces/opening-span";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { inWindow } from "../counts/entry-time";
import { keptDimensions } from "../counts/own-values";
import type { Selection } from "../counts/selection";

/** The first of a trace's entries in one series, with how many it stands for. */
interface EntryGroup extends FocusSpan, Pick<Series, "kind" | "outcomes" | "environment" | "release" | "weight"> {
  traceId: string;
  entries: number;
  matches: boolean;
  searched: boolean;
  user: string | null;
  session: string | null;
  kept: Record<string, string | null> | null;
}

function focusOf(
  groups: EntryGroup[],
  { ending, decidingSpanId }: TraceSummary,
  filter: TraceFilter,
): EntryGroup | undefined {
  // A filter on runs matches no span, but may still ask for what one of them has.
  const asked = filtersRuns(filter) ? outcomeBits(outcomesAsked(filter)) : 0;
  const mostTellingFirst: ((group: EntryGroup) => number | boolean)[] = [
    ({ searched }) => searched,
    ({ matches, outcomes }) => matches || (outcomes & asked) !== 0,
    ({ spanId }) => ending !== "answered" && spanId === decidingSpanId,
    // A row must not say "repaired" while another of its calls was not.
    ({ impact }) => impact === "final",
    ({ outcomes }) => -OUTCOMES_BY_SEVERITY.indexOf(drawnAs(worstOutcome(outcomes))),
    ({ spanId }) => spanId === decidingSpanId,
  ];
  return groups.toSorted((a, b) => mostTellingFirst.reduce((order, rank) => order || +rank(b) - +rank(a), 0))[0];
}

function spanOf({ spanId, model, provider, cause, errorKind, outputTokens, maxTokens, impact }: EntryGroup): FocusSpan {
  return { spanId, model, provider, cause, errorKind, outputTokens, maxTokens, impact };
}

function countsOf(groups: EntryGroup[]): Pick<TraceRow, "outcomeCounts" | "failureCounts"> {
  const outcomeCounts: TraceRow["outcomeCounts"] = {};
  const failureCounts: TraceRow["failureCounts"] = {};
  for (const { outcomes, errorKind, entries } of groups) {
    for (const outcome of outcomesOf(outcomes)) {
      outcomeCounts[outcome] = (outcomeCounts[outcome] ?? 0) + entries;
      if (outcome === "failed" && errorKind) failureCounts[errorKind] = (failureCounts[errorKind] ?? 0) + entries;
    }
  }
  return { outcomeCounts, failureCounts };
}

function toRow(summary: TraceSummary, all: EntryGroup[], filter: TraceFilter, now: Date): TraceRow {
  const groups = all.filter(({ kind }) => kind !== "run");
  const focus = focusOf(groups, summary, filter);
  const deciding = groups.find(({ kind, spanId }) => kind !== "trace" && spanId === summary.decidingSpanId);
  const shown = all.find(({ kind, matches }) => kind === "run" && matches) ?? focus;
  return {
    ...summary,
    ...countsOf(groups),
    running: isRunning(summary, now),
    models: [...new Set(groups.flatMap(({ kind, model }) => (kind === "call" && model !== null ? [model] : [])))],
    model: shown?.model ?? null,
    environment: shown?.environment ?? null,
    release: shown?.release ?? null,
    user: shown?.user ?? null,
    session: shown?.session ?? null,
    weight: (all.find(({ kind }) => kind === "run") ?? focus)?.weight ?? 1,
    ...(shown?.kept && { kept: shown.kept }),
    focus: focus && focus.kind !== "trace" ? { ...spanOf(focus), ...(focus.searched && { searched: true }) } : null,
    deciding: deciding ? { ...spanOf(deciding), outcomes: outcomesOf(deciding.outcomes) } : null,
  };
}

/** Adds what a row shows of its calls. */
export async function describeTraces(
  { db, project, now }: QueryScope,
  filter: TraceFilter,
  selection: Selection,
  traces: TraceSummary[],
): Promise<TraceRow[]> {
  if (traces.length === 0) return [];
  const sql = db.reader;
  const { seriesCondition, withinTrace, searchedEntry } = selection;
  const groups = await sql<EntryGroup[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId", e.entries, e.searched,
      (e.matches and ${seriesCondition}) is true as matches, s.kind, s.outcomes, s.model, s.provider, s.cause, s.error_kind as "errorKind",
      s.impact, s.environment, s.release, s.weight, e.output_tokens as "outputTokens", e.max_tokens as "maxTokens", e.user_id as user, e.session_id as session,
      ${keptDimensions(sql, project)} as kept
    from traces t,
    lateral (
      select distinct on (series_id) e.*, (count(*) over (partition by series_id))::int as entries,
        (${inWindow(sql, selection)} and ${withinTrace}) is true as matches,
        (${searchedEntry ?? sql`false`}) is true as searched
      from entries e where ${isEntryOfTrace(sql)}
      order by series_id, searched desc, matches desc, e.span_id = t.deciding_span_id desc, e.start_time, e.span_id
    ) e,
    lateral (select * from series where id = e.series_id offset 0) s
    where t.project_id = ${project.id} and t.trace_id = any(${traces.map((trace) => trace.traceId)}::uuid[])
    order by e.start_time, e.span_id`;
  const byTrace = groupBy(groups, (row) => row.traceId);
  return traces.map((trace) => toRow(trace, byTrace.get(trace.traceId) ?? [], filter, now));
}
