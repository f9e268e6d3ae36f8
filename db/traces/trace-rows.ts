import { groupBy } from "@/lib/base/group-by";
import type { Series } from "@/lib/model/entries";
import type { FocusSpan, TraceRow, TraceSummary } from "@/lib/model/types";
import { drawnAs, OUTCOMES_BY_SEVERITY, outcomesOf, worstOutcome } from "@/lib/outcome/bits";
import type { Outcome } from "@/lib/outcome/names";
import type { QueryScope } from "../core/scope";
import { inWindow } from "../counts/entry-time";
import type { Selection } from "../counts/selection";

/** The first of a trace's entries in one series, with how many it stands for. */
interface EntryGroup extends FocusSpan, Pick<Series, "kind" | "outcomes" | "environment" | "release"> {
  traceId: string;
  entries: number;
  matches: boolean;
  user: string | null;
  session: string | null;
}

function focusOf(groups: EntryGroup[], { ending, decidingSpanId }: TraceSummary): EntryGroup | undefined {
  const decided = ({ spanId }: EntryGroup): number => Number(ending !== "answered" && spanId === decidingSpanId);
  const rank = (group: EntryGroup): number => OUTCOMES_BY_SEVERITY.indexOf(drawnAs(worstOutcome(group.outcomes)));
  // A row must not say "repaired" while another of its calls reached the user.
  const reached = ({ impact }: EntryGroup): number => Number(impact === "final");
  return groups.toSorted(
    (a, b) =>
      Number(b.matches) - Number(a.matches) || decided(b) - decided(a) || reached(b) - reached(a) || rank(a) - rank(b),
  )[0];
}

function distinct<Value>(values: (Value | null)[]): Value[] {
  return [...new Set(values.filter((value) => value !== null))];
}

function toRow(summary: TraceSummary, groups: EntryGroup[]): TraceRow {
  const outcomeCounts: Partial<Record<Outcome, number>> = {};
  for (const { outcomes, entries } of groups) {
    for (const outcome of outcomesOf(outcomes)) outcomeCounts[outcome] = (outcomeCounts[outcome] ?? 0) + entries;
  }
  const focus = focusOf(groups, summary);
  const row = {
    ...summary,
    outcomeCounts,
    errorKinds: distinct(groups.map((group) => group.errorKind)),
    models: distinct(groups.filter((group) => group.kind === "call").map((group) => group.model)),
    environment: focus?.environment ?? null,
    release: focus?.release ?? null,
    user: focus?.user ?? null,
    session: focus?.session ?? null,
  };
  if (!focus || focus.kind === "trace") return { ...row, focus: null };
  const { spanId, model, provider, cause, errorKind, outputTokens, maxTokens, impact } = focus;
  return { ...row, focus: { spanId, model, provider, cause, errorKind, outputTokens, maxTokens, impact } };
}

/** Adds what a row shows of its calls. */
export async function describeTraces(
  { db, project }: QueryScope,
  selection: Selection,
  traces: TraceSummary[],
): Promise<TraceRow[]> {
  if (traces.length === 0) return [];
  const sql = db.reader;
  const { seriesCondition, entryCondition } = selection;
  const groups = await sql<EntryGroup[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId", e.entries,
      (e.matches and ${seriesCondition}) is true as matches, s.kind, s.outcomes, s.model, s.provider, s.cause, s.error_kind as "errorKind",
      s.impact, s.environment, s.release, e.output_tokens as "outputTokens", e.max_tokens as "maxTokens", e.user_id as user, e.session_id as session
    from traces t,
    lateral (
      select distinct on (series_id) e.*, (count(*) over (partition by series_id))::int as entries,
        (${inWindow(sql, selection)} and ${entryCondition ?? sql`true`}) is true as matches
      from entries e
      where e.trace_id = t.trace_id and e.project_id = t.project_id and e.start_time between t.start_time and t.last_entry_time
      order by series_id, matches desc, e.span_id = t.deciding_span_id desc, e.start_time, e.span_id
    ) e,
    lateral (select * from series where id = e.series_id offset 0) s
    where t.project_id = ${project.id} and t.trace_id = any(${traces.map((trace) => trace.traceId)}::uuid[]) and s.kind <> 'run'
    order by e.start_time, e.span_id`;
  const byTrace = groupBy(groups, (row) => row.traceId);
  return traces.map((trace) => toRow(trace, byTrace.get(trace.traceId) ?? []));
}
