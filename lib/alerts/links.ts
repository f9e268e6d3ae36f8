import type { TraceFilter } from "@/lib/traces/filter";
import { href } from "@/lib/traces/links";
import { windowOf } from "./measurement";
import type { Measurement } from "./schemas/rule";
import { countedFilter, type Subject } from "./scope";

/** The calls that a measurement counted, pinned to its times. */
export function measuredFilter(subject: Subject, window: Pick<Measurement, "from" | "to">): TraceFilter {
  return { ...countedFilter(subject), time: windowOf(window) };
}

export function incidentHref(project: string, id: string): string {
  return href(`/incidents/${id}`, project);
}

export function ruleHref(project: string, id: string): string {
  return href(`/alerts/rules/${id}`, project);
}
