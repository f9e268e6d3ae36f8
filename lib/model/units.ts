import type { RunEnding } from "@/lib/outcome/endings";
import { DIMENSIONS } from "./dimensions";
import { denominatorOf, type TraceFilter } from "./filter";
import { WAIT_FOR_ROOT_MS } from "./runs";

export const COUNT_UNITS = ["call", "run"] as const;
export type CountUnit = (typeof COUNT_UNITS)[number];

/** With an `ending`, a filter is about finished runs. */
export function unitOf({ ending }: Partial<TraceFilter>): CountUnit {
  return ending?.length ? "run" : "call";
}

/** All the calls, or all the runs, that a filter's own are a share of. */
export function populationOf(filter: TraceFilter): TraceFilter {
  return { ...denominatorOf(filter), ending: unitOf(filter) === "run" ? ["any"] : [] };
}

/** The filter's endings, with `any` and `bad` spelled out. */
export function endingsOf({ ending }: Pick<TraceFilter, "ending">): RunEnding[] {
  return [...new Set(ending.flatMap((value) => DIMENSIONS.ending.sets?.[value] ?? value))] as RunEnding[];
}

/** For what reads calls alone, such as a fit: those of the same place and time as a filter's runs. */
export function callsBehind(filter: TraceFilter): TraceFilter {
  if (unitOf(filter) === "call") return filter;
  const { time, at } = filter;
  // A run without its root finishes long after its last call.
  const earlier = at === "end" && "from" in time ? { ...time, from: new Date(+time.from - WAIT_FOR_ROOT_MS) } : time;
  return { ...filter, ending: [], time: earlier };
}

/** What pages call the way that each ended. */
export const END_NOUNS: Record<CountUnit, string> = { call: "outcome", run: "ending" };
