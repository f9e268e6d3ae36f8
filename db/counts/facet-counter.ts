import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { FACET_KEYS, type FacetKey, SPAN_KEYS } from "@/lib/model/dimensions";
import { filtersBySpan, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { keysInUse, seriesMatcher, valuesFinding } from "@/lib/model/matcher";
import { type SeriesDigest, type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";
import type { FacetValue, TraceCounts } from "@/lib/model/types";

/**
 * A block of trace counts holds groups of traces that have the same set of series, end to end. Each is its traces
 * counted by the trace's start, the same by the start of each series' spans, how many series it has, and those. The
 * two counts differ only for traces that cross an end of the window.
 */
export const TRACE_GROUP_HEAD = 3;

interface Term {
  key: FacetKey;
  value: string;
}

type SeriesTest = (series: StoredSeries) => boolean;

/** The number of the term that every series has. */
const TOTAL = 0;
const NONE: number[] = [];

/** Numbers the values of all facets, and knows which of them find each series. */
class Terms implements SeriesDigest {
  readonly all: (Term | null)[] = [null];
  readonly ofSeries: number[][] = [];
  private readonly numbers = fromKeys(FACET_KEYS, () => new Map<string, number>());

  add(series: StoredSeries): void {
    const own = [TOTAL];
    for (const key of FACET_KEYS) {
      const numbers = this.numbers[key];
      for (const value of valuesFinding(series, key)) {
        if (!numbers.has(value)) numbers.set(value, this.all.push({ key, value }) - 1);
        own.push(numbers.get(value) as number);
      }
    }
    this.ofSeries.push(own);
  }
}

/** Traces by their start and by their spans, and the group that was added last, since its series may share a value. */
const COUNTER_WIDTH = 3;

/** Adds up blocks of trace counts. Each value's count is the length of the list that choosing only that value would give. */
export class FacetCounter {
  private readonly terms: () => Terms;
  private readonly tests: [FacetKey, SeriesTest][];
  /** Values that are counted only while they are in the filter: `(none)`, and the former names of operations. */
  private readonly chosen: (Term & { finds: SeriesTest })[];
  /** For each series that was met, the counters that its traces go to. Those of `chosen` come first. */
  private readonly countersOf: (number[] | undefined)[];
  private counters = new Float64Array(0);
  private group = 0;

  constructor(
    private readonly table: SeriesTable,
    private readonly filter: TraceFilter,
    private readonly isSearched: SeriesTest,
  ) {
    this.terms = table.digest("terms", () => new Terms());
    this.countersOf = new Array(table.rows.length);
    this.tests = keysInUse(filter, FACET_KEYS).map((key) => [key, seriesMatcher(filter, [key])]);
    this.chosen = FACET_KEYS.flatMap((key) =>
      [...new Set<string>(filter[key])]
        .filter((value) => key === "operation" || value === NO_VALUE)
        .map((value) => ({ key, value, finds: seriesMatcher({ ...filter, [key]: [value] }, [key]) })),
    );
  }

  add(block: Float64Array): void {
    const terms = this.terms();
    this.counters = withRoom(this.counters, (this.chosen.length + terms.all.length) * COUNTER_WIDTH);
    const { counters, countersOf } = this;
    while (countersOf.length < this.table.rows.length) countersOf.push(undefined);
    for (let at = 0; at < block.length; ) {
      const byTrace = block[at] as number;
      const bySpan = block[at + 1] as number;
      const end = at + TRACE_GROUP_HEAD + (block[at + 2] as number);
      const group = ++this.group;
      for (at += TRACE_GROUP_HEAD; at < end; at++) {
        const position = (block[at] as number) | 0;
        if (position < 0) continue;
        countersOf[position] ??= this.findCounters(position, terms);
        for (const counter of countersOf[position]) {
          const first = counter * COUNTER_WIDTH;
          if (counters[first + 2] === group) continue;
          (counters[first] as number) += byTrace;
          (counters[first + 1] as number) += bySpan;
          counters[first + 2] = group;
        }
      }
    }
  }

  /** `countedName` gives the filter value that finds just the operation of a name. */
  finish(countedName: (name: string) => string): TraceCounts {
    const { chosen, counters } = this;
    const filterBySpan = filtersBySpan(this.filter);
    const traces = (counter: number, key?: FacetKey): number =>
      counters[counter * COUNTER_WIDTH + Number(filterBySpan || isOneOf(SPAN_KEYS, key))] ?? 0;
    const found = fromKeys(FACET_KEYS, () => new Map<string, number>());
    this.terms().all.forEach((term, number) => {
      const count = term ? traces(chosen.length + number, term.key) : 0;
      if (term && count > 0)
        found[term.key].set(term.key === "operation" ? countedName(term.value) : term.value, count);
    });
    for (const [number, { key, value }] of chosen.entries()) found[key].set(value, traces(number, key));
    const listed = (key: FacetKey): FacetValue[] =>
      Array.from(found[key], ([value, traces]) => ({ value, traces }))
        .filter(({ traces }) => traces > 0)
        .sort((a, b) => b.traces - a.traces || (a.value < b.value ? -1 : 1));
    return { total: traces(chosen.length + TOTAL), facets: fromKeys(FACET_KEYS, listed) };
  }

  /** A series that fails one filter still counts in that filter's facet. */
  private findCounters(position: number, terms: Terms): number[] {
    const series = this.table.rows[position] as StoredSeries;
    let fails: FacetKey | undefined;
    for (const [key, passes] of this.tests) {
      if (passes(series)) continue;
      if (fails) return NONE;
      fails = key;
    }
    if (!this.isSearched(series)) return NONE;
    const all = terms.ofSeries[position] as number[];
    const own = fails ? all.filter((number) => terms.all[number]?.key === fails) : all;
    const { chosen } = this;
    if (chosen.length === 0) return own;
    const counters = own.map((number) => chosen.length + number);
    for (const [number, { key, finds }] of chosen.entries())
      if ((fails ?? key) === key && finds(series)) counters.push(number);
    return counters;
  }
}
