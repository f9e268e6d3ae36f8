import { p95Latencies } from "@/db/alerts/call-facts";
import type { QueryScope } from "@/db/core/scope";
import { type Tally, tallyEntries } from "@/db/counts/tally";
import { ENDING_COLUMNS, type EndingValues, leadingCause, toMeasurement } from "@/lib/alerts/measurement";
import type { GroupKey } from "@/lib/alerts/names";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { countedFilter, countedUnit, type Subject } from "@/lib/alerts/scope";
import { totalizer } from "@/lib/alerts/totals";
import type { TimeWindow } from "@/lib/base/time";
import { ENDING_KEYS, ORIGIN_KEYS, type OriginKey } from "@/lib/model/dimensions";
import { filterParams, filterWith, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { isOwnName, type OwnName } from "@/lib/model/own-dimensions";
import { populationOf } from "@/lib/model/units";
import { isSampled } from "@/lib/stats/weights";

export interface Question extends Subject {
  window: TimeWindow;
  group_by?: GroupKey | null;
}

export interface Meter {
  /** A measurement for each group that had calls. Without `group_by`, the group is "". */
  byGroup(question: Question): Promise<Map<string, Measurement>>;
  whole(subject: Subject, window: TimeWindow): Promise<Measurement>;
}

type Row = Tally<OriginKey | OwnName | keyof EndingValues>;

/** The part of a question that the database must filter by. The rest can be applied to the counts that come back. */
function sharedFilter(question: Question): TraceFilter {
  const { user, session, attributes, q, at, ending } = populationOf(countedFilter(question));
  return filterWith({ user, session, attributes, q, at, ending, time: question.window });
}

function columnsNeeded(question: Question): OriginKey[] {
  const filter = countedFilter(question);
  return ORIGIN_KEYS.filter((key) => filter[key].length > 0 || key === question.group_by);
}

function groupRows(rows: Row[], filter: TraceFilter, groupBy: GroupKey | null): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows.filter(seriesMatcher(filter, ORIGIN_KEYS))) {
    const group = groupBy ? (row[groupBy] ?? NO_VALUE) : "";
    if (!groups.get(group)?.push(row)) groups.set(group, [row]);
  }
  return groups;
}

/** Measures calls and runs as they are at one moment. The `expected` questions that have the same window share one query. */
export function createMeter(scope: QueryScope, expected: Question[] = []): Meter {
  const keyOf = (question: Question): string => `${filterParams(sharedFilter(question))}`;
  const expectedColumns = new Map<string, OriginKey[]>();
  for (const question of expected) {
    const key = keyOf(question);
    expectedColumns.set(key, [...new Set([...(expectedColumns.get(key) ?? []), ...columnsNeeded(question)])]);
  }
  const tallies = new Map<string, Promise<Row[]>>();

  function rowsFor(question: Question): Promise<Row[]> {
    const columns = new Set([...(expectedColumns.get(keyOf(question)) ?? []), ...columnsNeeded(question)]);
    // Not shared: one that was removed, or that overflowed, must cost no other rule its reading.
    const own = isOwnName(question.group_by) ? [question.group_by] : [];
    const key = `${keyOf(question)} ${[...columns, ...own]}`;
    const former = columns.has("operation") ? (["former_operation"] as const) : [];
    const rows =
      tallies.get(key) ??
      tallyEntries(scope, sharedFilter(question), {
        by: [...ENDING_COLUMNS, ...columns, ...former, ...own],
        unit: countedUnit(question),
      });
    tallies.set(key, rows);
    return rows;
  }

  async function byGroup(question: Question): Promise<Map<string, Measurement>> {
    const { metric, window, group_by = null } = question;
    const filter = { ...countedFilter(question), time: window };
    const groups = groupRows(await rowsFor(question), filter, group_by);
    const latencies =
      metric === "p95_latency" && groups.size > 0
        ? await p95Latencies(scope, filter, group_by, { weighted: [...groups.values()].some(isSampled) })
        : [];
    const p95s = new Map(latencies.map(({ group, p95 }) => [group ?? NO_VALUE, p95]));
    const [isCounted, totalsOf] = [seriesMatcher(filter, ENDING_KEYS), totalizer(metric, filter)];
    return new Map(
      [...groups].map(([group, rows]) => {
        const cause = leadingCause(filter, rows.filter(isCounted));
        return [group, toMeasurement(metric, window, totalsOf(rows, p95s.get(group)), cause)];
      }),
    );
  }

  return {
    byGroup,
    whole: async ({ metric, filter }, window) =>
      (await byGroup({ metric, filter, window })).get("") ?? toMeasurement(metric, window),
  };
}
