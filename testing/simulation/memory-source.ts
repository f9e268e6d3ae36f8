import { groupBy } from "@/lib/base/group-by";
import { floorTo, type TimeWindow } from "@/lib/base/time";
import {
  type CallSource,
  COUNTED_DIMENSIONS,
  type CountedValues,
  cellNameOf,
  type NumberedSeries,
  type StoredCall,
} from "@/lib/changes/source";
import type { Series } from "@/lib/model/entries";
import { endingsOf } from "@/lib/model/units";
import { ValueLimit } from "@/lib/model/value-limit";
import { outcomeBits } from "@/lib/outcome/bits";
import type { RunEnding } from "@/lib/outcome/endings";
import { countBelow } from "@/lib/stats/lists";
import { proportionOf } from "@/lib/stats/proportion";
import { type Counted, countedAt } from "@/lib/stats/weights";
import type { SimulatedCall } from "./traffic";
import { MODELS } from "./world";

interface Row extends StoredCall {
  dimensions: CountedValues;
  bad: boolean;
  weight: number;
  ending?: RunEnding;
}

function rowOf(call: SimulatedCall, position: number, limit: ValueLimit): Row {
  const { route, environment, release, promptVersion, model, bad, startMs, user, maxTokens, inputTokens } = call;
  const { ending, firstModel, id, outputTokens = 20, weight = 1 } = call;
  const { service } = route;
  const named = { service, operation: id ? `${route.operation}/${id}` : route.operation };
  const { operation } = id ? limit.apply(named as Series) : named;
  return {
    dimensions: {
      service,
      operation,
      environment,
      release,
      prompt_version: promptVersion,
      model,
      provider: MODELS[model],
    },
    seriesId: `${service} ${operation} ${environment} ${release} ${promptVersion} ${model} ${ending ?? bad} ${weight}`,
    traceId: String(position),
    spanId: "",
    bad,
    weight,
    ending,
    firstModel,
    startMs,
    user,
    maxTokens,
    inputTokens,
    durationMs: 1200,
    outputTokens: bad ? maxTokens : outputTokens,
    finishRaw: bad ? "length" : "stop",
  };
}

const counted = ({ weight }: Row): Counted => countedAt(weight, 1);

/** Answers the same reads as the database, for `outcome=truncated`, or `ending=bad` of runs, and no other filter. */
export function memorySource(calls: SimulatedCall[]): CallSource {
  // One day's allowance of names, as in a project that has only begun to send.
  const limit = new ValueLimit([]);
  const rows = calls.map((call, position) => rowOf(call, position, limit));
  const times = calls.map(({ startMs }) => startMs);
  const firstFrom = (time: Date): number => countBelow(times, +time);
  const within = ({ from, to }: Partial<TimeWindow> & { from: Date }, seriesIds?: string[]): Row[] => {
    const [inTime, ids] = [rows.slice(firstFrom(from), to && firstFrom(to)), new Set(seriesIds)];
    return seriesIds ? inTime.filter(({ seriesId }) => ids.has(seriesId)) : inTime;
  };
  const numbers = new Map<string, number>();
  const series: NumberedSeries = { ids: [], cells: [], endings: [], numberOf: (id) => numbers.get(id) };
  function meet({ seriesId, dimensions, bad, ending, weight }: Row): void {
    if (numbers.has(seriesId)) return;
    numbers.set(seriesId, series.ids.push(seriesId) - 1);
    series.cells.push(cellNameOf(dimensions));
    const outcomes = outcomeBits([
      bad ? (ending === "step_limit" || ending === "failed" ? ending : "truncated") : "ok",
    ]);
    series.endings.push({ outcomes, ending, weight, matches: bad });
  }
  return {
    series,
    async counts(window, bucketMs) {
      const own = within(window);
      own.forEach(meet);
      return [...groupBy(own, ({ startMs }) => +floorTo(startMs, bucketMs))].map(([startMs, inPeriod]) => {
        const bySeries = groupBy(inPeriod, ({ seriesId }) => numbers.get(seriesId));
        const counts = Float32Array.from(bySeries.values(), ({ length }) => length);
        return { startMs, series: Int32Array.from(bySeries.keys()), counts };
      });
    },
    calls: async ({ seriesIds, user, windows, limit }) =>
      windows
        .flatMap((window) => within(window, seriesIds))
        .filter((row) => user === undefined || row.user === user)
        .slice(0, limit),
    callers: async (seriesIds, window, leastCalls) =>
      [...groupBy(within(window, seriesIds), ({ user }) => user)]
        .filter(([, own]) => own.length >= leastCalls)
        .map(([user, own]) => ({
          user,
          seriesIds: own.map(({ seriesId }) => seriesId),
          startsMs: own.map(({ startMs }) => startMs),
        })),
    causes: async () => [],
    rate: async (filter) => {
      const allows = (values: string[], value: string | null): boolean =>
        values.length === 0 || values.includes(value as string);
      const own = within(filter.time as TimeWindow).filter(
        ({ dimensions, user }) =>
          allows(filter.user, user) && COUNTED_DIMENSIONS.every((key) => allows(filter[key], dimensions[key])),
      );
      const endings = endingsOf(filter);
      const matching = own.filter(({ bad, ending }) => (ending ? endings.includes(ending) : bad));
      return proportionOf(matching.map(counted), own.map(counted));
    },
  };
}
