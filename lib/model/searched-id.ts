import type { TraceFilter } from "./filter";

const TRACE_ID = "([0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8})(?![0-9a-f])";
/** Where a trace's id is known for one among other text: in a W3C `traceparent`, a line of a log, and a link. */
const TRACE_IN_TEXT = [
  /\b00-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}\b/,
  new RegExp(`trace[-_. ]?id["']? ?[=:] ?["']?${TRACE_ID}`),
  new RegExp(`^https?://.*(?:/traces?/|[?&]trace=)${TRACE_ID}`),
];
const WHOLE_TRACE_ID = new RegExp(`^${TRACE_ID}$`);
const LABEL = /^["']?(?:[\w.-]{0,30}|\w{4,12} )id["']? ?[=:] ?/i;
const QUOTED = /^["'`“‘]?(.*?)["'`”’]?[,;]?$/s;

/** The search text without what was copied along with an id: its name, its quotes and a comma. */
export function bareSearch({ q }: Pick<TraceFilter, "q">): string {
  return q.replace(LABEL, "").replace(QUOTED, "$1");
}

/** The whole trace or span id in the search box, if that is what it holds. */
export function searchedId(filter: Pick<TraceFilter, "q">): { traceId: string } | { spanId: string } | null {
  const [text, bare] = [filter.q.toLowerCase(), bareSearch(filter).toLowerCase()];
  if (/^[0-9a-f]{16}$/.test(bare)) return { spanId: bare };
  const found = WHOLE_TRACE_ID.exec(bare) ?? TRACE_IN_TEXT.map((pattern) => pattern.exec(text)).find(Boolean);
  return found?.[1] ? { traceId: found[1].replaceAll("-", "") } : null;
}
