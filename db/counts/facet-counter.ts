import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { FACET_KEYS, type FacetKey, SPAN_KEYS } from "@/lib/model/dimensions";
import { tracesWith } from "@/lib/model/facets";
import { filtersBySpan, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { keysInUse, ownMatcher, seriesMatcher, valuesFinding } from "@/lib/model/matcher";
import {
  isCatchingUp,
  isOwnName,
  type OwnDimension,
  type OwnName,
  ownName,
  ownNames,
  valuesIn,
} from "@/lib/model/own-dimensions";
import type { SeriesTest } from "@/lib/model/series-groups";
import { type SeriesDigest, type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";
import type { FacetValue, OwnFacet, TraceCounts } from "@/lib/model/types";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";

/**
 * A block of trace counts holds groups of traces that have the same set of series, end to end. Each is its traces
 * counted by the trace's start, the same by the start of each series' spans, how many series it has, and those. The
 * two counts differ only for traces that cross an end of the window.
 */
export const TRACE_GROUP_HEAD = 3;

type TermKey = FacetKey | OwnName;

interface Term {
  key: TermKey;
  value: string;
}

/** The number of the term that every series has. */
const TOTAL = 0;
const NONE: number[] = [];

/** Numbers the values of all facets, and knows which of them find each series. */
class Terms implements SeriesDigest {
  readonly all: (Term | null)[] = [null];
  readonly ofSeries: number[][] = [];
  private readonly numbers: [TermKey, Map<string, number>][];

  constructor(keys: TermKey[]) {
    this.numbers = keys.map((key) => [key, new Map()]);
  }

  add(series: StoredSeries): void {
    const own = [TOTAL];
    for (const [key, numbers] of this.numbers) {
      for (const value of isOwnName(key) ? [series[key] ?? []].flat() : valuesFinding(series, key)) {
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
  private readonly tests: [TermKey, SeriesTest][];
  private readonly keys: TermKey[];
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
    private readonly dimensions: OwnDimension[],
    /** The filters on those that series answer. Any other has narrowed the blocks. */
    private readonly counted: [OwnName, string[]][],
  ) {
    this.keys = [...FACET_KEYS, ...ownNames({ dimensions })];
    this.terms = table.digest(`terms ${JSON.stringify(this.keys)}`, () => new Terms(this.keys));
    this.countersOf = new Array(table.rows.length);
    this.tests = keysInUse(filter, FACET_KEYS).map((key) => [key, seriesMatcher(filter, [key])]);
    this.chosen = FACET_KEYS.flatMap((key) =>
      [...new Set<string>(filter[key])]
        .filter((value) => key === "operation" || value === NO_VALUE)
        .map((value) => ({ key, value, finds: seriesMatcher({ ...filter, [key]: [value] }, [key]) })),
    );
    for (const [key, values] of counted) {
      this.tests.push([key, ownMatcher(key, values)]);
      if (values.includes(NO_VALUE)) this.chosen.push({ key, value: NO_VALUE, finds: ownMatcher(key, [NO_VALUE]) });
    }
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
    const traces = (counter: number, key?: TermKey): number =>
      counters[counter * COUNTER_WIDTH + Number(filterBySpan || isOneOf(SPAN_KEYS, key))] ?? 0;
    const found = fromKeys(this.keys, () => new Map<string, number>());
    this.terms().all.forEach((term, number) => {
      const count = term ? traces(chosen.length + number, term.key) : 0;
      if (term && count > 0)
        found[term.key]?.set(term.key === "operation" ? countedName(term.value) : term.value, count);
    });
    for (const [number, { key, value }] of chosen.entries()) found[key]?.set(value, traces(number, key));
    const listed = (key: TermKey): FacetValue[] =>
      Array.from(found[key] ?? [], ([value, traces]) => ({ value, traces }))
        .filter(({ traces }) => traces > 0)
        .sort((a, b) => b.traces - a.traces || (a.value < b.value ? -1 : 1));
    const ownFacets = this.dimensions.map((dimension): OwnFacet => {
      const name = ownName(dimension.key);
      const values = listed(name);
      if (isCatchingUp(dimension)) return { name, values, doubt: "catching_up" };
      const isNarrowed = valuesIn(this.filter, name).length > 0 && !this.counted.some(([key]) => key === name);
      return { name, values, doubt: isNarrowed || tracesWith(values, OVERFLOW_VALUE) > 0 ? "overflowed" : null };
    });
    return { total: traces(chosen.length + TOTAL), facets: fromKeys(FACET_KEYS, listed), ownFacets };
  }

  /** A series that fails one filter still counts in that filter's facet. */
  private findCounters(position: number, terms: Terms): number[] {
    const series = this.table.rows[position] as StoredSeries;
    let fails: TermKey | undefined;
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
