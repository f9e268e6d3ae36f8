import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { termsOf, withTerms } from "@/lib/model/filter-terms";
import { retentionStart } from "@/lib/model/project";
import { rangeHolding } from "@/lib/model/time-range";
import type { FoundElsewhere } from "@/lib/traces/view-types";
import type { QueryScope } from "../core/scope";
import { findIds } from "../counts/search-ids";
import { listTraces } from "./trace-list";

const MOST_SHOWN = 3;

/** For an empty list: the newest traces that have the id in its search box, and what keeps them out. */
export async function findElsewhere(scope: QueryScope, filter: TraceFilter): Promise<FoundElsewhere | null> {
  const { traceIds, ofCaller } = await findIds(scope, filter);
  if (traceIds.length === 0 && !ofCaller) return null;
  const ever = filterWith({ q: filter.q, show: "all", time: { from: retentionStart(scope.project, scope.now) } });
  const { traces } = await listTraces(scope, ever, { limit: MOST_SHOWN });
  const [newest] = traces;
  if (!newest) return null;

  const others = termsOf(filter).filter(({ key }) => key !== "q");
  const keys = [...new Set(others.map(({ key }) => key))];
  const passes = await Promise.all(
    keys.map(async (key) => {
      const terms = [{ key: "q", value: newest.traceId }, ...others.filter((term) => term.key === key)];
      return (await listTraces(scope, withTerms(ever, terms), { limit: 1 })).traces.length > 0;
    }),
  );
  const time = traceIds.length > 0 ? filter.time : rangeHolding(filter.time, newest.startTime, scope.now);
  return {
    traces,
    failed: others.filter(({ key }) => !passes[keys.indexOf(key)]),
    outOfRange: time !== filter.time,
    filter: { ...ever, time },
  };
}
