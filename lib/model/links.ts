import type { CauseKey } from "@/lib/outcome/names";
import { filterParams, filterWith, type TraceFilter } from "./filter";

export const DEFAULT_PROJECT = "default";

type Extra = Record<string, string | null | undefined>;

/** A link inside the app. It carries the project, unless that is the default one. */
export function href(path: string, project: string, filter: Partial<TraceFilter> = {}, extra: Extra = {}): string {
  const query = filterParams(filterWith(filter));
  for (const [key, value] of Object.entries(extra)) if (value) query.set(key, value);
  if (project !== DEFAULT_PROJECT) query.set("project", project);
  const readable = query.toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
  return readable ? `${path}?${readable}` : path;
}

export function tracesHref(project: string, filter?: Partial<TraceFilter>, extra?: Extra): string {
  return href("/traces", project, filter, extra);
}

export function traceHref(
  project: string,
  traceId: string,
  spanId?: string | null,
  filter?: Partial<TraceFilter>,
): string {
  return href(`/traces/${traceId}`, project, filter, { span: spanId });
}

/** The filter, or the `trace` and `span` in `extra`, tell the page which calls the reader came from. */
export function causeHref(project: string, cause: CauseKey, filter?: Partial<TraceFilter>, extra?: Extra): string {
  return href(`/causes/${cause}`, project, filter, extra);
}

/** The id is in the query, since a sender may put anything in it. `traceId` is the trace that the reader comes from. */
export function sessionHref(project: string, session: string, traceId: string): string {
  return `${href("/sessions", project, { session: [session] }, { trace: traceId })}#${traceId}`;
}
