import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { type CallSource, COUNTED_DIMENSIONS, type CountedValues, type StoredCall } from "@/lib/changes/source";
import { outcomeBits } from "@/lib/outcome/bits";
import { countBelow } from "@/lib/stats/lists";
import type { SimulatedCall } from "./traffic";
import { MODELS } from "./world";

interface Row extends StoredCall {
  dimensions: CountedValues;
  bad: boolean;
}

function rowOf(call: SimulatedCall, position: number): Row {
  const { route, environment, release, promptVersion, model, bad, startMs, user, maxTokens, inputTokens } = call;
  const { service, operation } = route;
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
    seriesId: `${operation} ${environment} ${release} ${promptVersion} ${model} ${bad}`,
    traceId: String(position),
    spanId: "",
    bad,
    startMs,
    user,
    maxTokens,
    inputTokens,
    durationMs: 1200,
    outputTokens: bad ? maxTokens : 20,
    finishRaw: bad ? "length" : "stop",
  };
}

/** Answers the same reads as the database, for `outcome=truncated` and no other filter. */
export function memorySource(calls: SimulatedCall[]): CallSource {
  const rows = calls.map(rowOf);
  const times = calls.map(({ startMs }) => startMs);
  const firstFrom = (time: Date): number => countBelow(times, +time);
  const within = ({ from, to }: Partial<TimeWindow> & { from: Date }, seriesIds?: string[]): Row[] => {
    const [inTime, ids] = [rows.slice(firstFrom(from), to && firstFrom(to)), new Set(seriesIds)];
    return seriesIds ? inTime.filter(({ seriesId }) => ids.has(seriesId)) : inTime;
  };
  return {
    counts: async (window, bucketMs) =>
      [...groupBy(within(window), ({ seriesId }) => seriesId)].map(([id, own]) => {
        const buckets = groupBy(own, ({ startMs }) => (Math.floor(startMs / bucketMs) * bucketMs) / MINUTE_MS);
        const [{ dimensions, bad }] = own;
        const counts = [...buckets.values()].map(({ length }) => length);
        const outcomes = outcomeBits([bad ? "truncated" : "ok"]);
        return { id, ...dimensions, outcomes, matches: bad, minutes: [...buckets.keys()], counts };
      }),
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
      return { total: own.length, bad: own.filter(({ bad }) => bad).length };
    },
  };
}
