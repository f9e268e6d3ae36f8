import { parseFilter, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { callsBehind } from "@/lib/model/units";
import { windowOf } from "./measurement";
import type { Incident } from "./schemas/incident";
import type { Measurement } from "./schemas/rule";
import { countedFilter, type Subject } from "./scope";

/** The calls or runs that a measurement counted, pinned to its times. */
export function measuredFilter(subject: Subject, window: Pick<Measurement, "from" | "to" | "at">): TraceFilter {
  return { ...countedFilter(subject), time: windowOf(window), at: window.at };
}

export function incidentHref(project: string, id: string): string {
  return href(`/incidents/${id}`, project);
}

export function ruleHref(project: string, id: string): string {
  return href(`/alerts/rules/${id}`, project);
}

/** The calls to fit the fix steps to: those that the best finding names, else all of the incident's. */
export function fixFilter(incident: Incident): TraceFilter {
  const [finding] = incident.explanation?.findings ?? [];
  if (finding) return callsBehind(parseFilter(finding.filter));
  return callsBehind(incident.figures ? measuredFilter(incident, incident.figures.total) : countedFilter(incident));
}
