import { fromKeys, leadWith } from "@/lib/base/tables";
import type { TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { DIMENSIONS, SUSPECT_KEYS, type SuspectKey } from "@/lib/model/dimensions";
import type { Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { isOwnName, type OwnName, type OwnValues, ownNamesIn } from "@/lib/model/own-dimensions";
import type { RunEnding } from "@/lib/outcome/endings";
import type { CauseKey } from "@/lib/outcome/names";
import type { Proportion } from "@/lib/stats/proportion";
import type { Counted } from "@/lib/stats/weights";

/** The dimensions that stored counts are kept by. The others are known only from the calls themselves. */
export const COUNTED_DIMENSIONS: SuspectKey[] = leadWith(
  ["service", "environment", "operation", "release", "prompt_version"],
  SUSPECT_KEYS,
);
export type CountedDimension = SuspectKey | OwnName;
export type CountedValues = Pick<Series, SuspectKey> & OwnValues;

/** Those that say how a route is served, and so can change under it. */
export const SETTINGS: SuspectKey[] = COUNTED_DIMENSIONS.filter((key) => DIMENSIONS[key].suspect?.arrived);

/** What the calls of a cell have in common. */
export interface CellName {
  dimensions: CountedValues;
  key: string;
  /** Calls are compared within their route: one operation of one service in one environment. */
  route: string;
}

export function isCounted(dimension: string): dimension is CountedDimension {
  return isOwnName(dimension) || isOneOf(COUNTED_DIMENSIONS, dimension);
}

/** Every cell of a history has a value or null for each of the project's `own` dimensions. */
export function cellNameOf(values: CountedValues, own: OwnName[] = ownNamesIn(values)): CellName {
  const keys = own.length > 0 ? [...COUNTED_DIMENSIONS, ...own] : COUNTED_DIMENSIONS;
  const { service, environment, operation } = values;
  return {
    dimensions: fromKeys(keys, (key) => values[key] ?? null),
    key: JSON.stringify(keys.map((key) => values[key])),
    route: JSON.stringify([service, environment, operation]),
  };
}

export interface SeriesEnding {
  outcomes: number;
  /** Only where runs are counted. */
  ending?: RunEnding | null;
  cause?: CauseKey | null;
  /** Its calls ended in the way that the filter asks for. */
  matches: boolean;
  /** How many calls each stands for: 1 unless they were sampled. */
  weight: number;
  /** Its runs go on, and will get another operation. */
  provisional?: boolean;
}

/** Lists by a series' number. A week has tens of thousands, so those of one cell or one ending share an object. */
export interface NumberedSeries {
  ids: string[];
  cells: CellName[];
  endings: SeriesEnding[];
  numberOf(id: string): number | undefined;
}

/** At least one row: the number of a series, and its calls. */
export interface Period {
  startMs: number;
  series: Int32Array;
  counts: Float32Array;
}

export interface StoredCall {
  seriesId: string;
  traceId: string;
  spanId: string;
  startMs: number;
  durationMs: number;
  user: string | null;
  maxTokens: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  finishRaw: string | null;
  /** Of a run: the model of its first call. */
  firstModel?: string | null;
}

/** One user's calls, or else one session's or one trace's. */
export interface CallerCalls {
  user: string | null;
  seriesIds: string[];
  startsMs: number[];
}

export interface CauseCount extends Counted {
  cause: CauseKey;
  provider: string | null;
}

export interface CallQuery {
  /** Every series unless stated. */
  seriesIds?: string[];
  user?: string;
  /** In order of time. */
  windows: TimeWindow[];
  limit: number;
}

/**
 * Plain reads of the calls under one filter, however they ended. Every judgement is made on this side of it.
 * Under a filter on `ending`, each call that it gives stands for a finished run.
 */
export interface CallSource {
  /** Those that the counts have named so far. */
  series: NumberedSeries;
  /** In any order, and a start may repeat. */
  counts(window: TimeWindow, bucketMs: number): Promise<Period[]>;
  calls(query: CallQuery): Promise<StoredCall[]>;
  /** The callers with at least `leastCalls`. */
  callers(seriesIds: string[], window: TimeWindow, leastCalls: number): Promise<CallerCalls[]>;
  /** What the traces list shows for this filter. */
  rate(filter: TraceFilter): Promise<Proportion>;
  /** The same bad calls, by their cause and provider. */
  causes(filter: TraceFilter): Promise<CauseCount[]>;
}
