import { closestMatch } from "leven";
import { FILTER_KEYS } from "./dimensions";
import { ATTRIBUTE_PREFIX } from "./filter";
import { FilterError } from "./filter-error";

/** Every key that `parseFilter` reads, but for those of attributes. */
export const FILTER_QUERY_KEYS: readonly string[] = [
  ...FILTER_KEYS,
  "q",
  "range",
  "from",
  "to",
  "at",
  "show",
  "new_since",
];

/** They say what a page has open or how it is sorted, and change no number. So a page's address works in the API. */
const VIEW_KEYS: readonly string[] = ["project", "sort", "order", "cursor", "limit", "trace", "span", "open"];

/** What mail programs, chat apps, advertising and cache busters add to a link. */
const TRACKING_KEY = /^(_|utm_|mc_|mtm_|pk_|hsa_|[a-z]{1,4}clid$|[gw]braid$|mkt_tok$|igshid$|trk$|ref$|referrer$)/i;

export interface TakenKeys {
  /** Whether the filter's keys are among them. */
  filters: boolean;
  own?: readonly string[];
}

/** The valid key that a slip of the finger, a plural or a longer name such as `service.name` stands for. */
function nearKey(key: string, valid: string[]): string | undefined {
  const lower = key.toLowerCase();
  const words = lower.split(/[^a-z]+/);
  return (
    closestMatch(lower, valid, { maxDistance: Math.min(2, Math.floor(lower.length / 2)) }) ??
    valid.find((name) => words.includes(name) || (lower.length >= 3 && name.startsWith(lower)))
  );
}

/** A key that nothing reads would give unfiltered numbers that look right, so it is an error. */
export function refuseUnknownKeys(query: URLSearchParams, { filters, own = [] }: TakenKeys): void {
  const valid = [...new Set([...(filters ? FILTER_QUERY_KEYS : []), ...own, "project"])];
  for (const key of query.keys()) {
    if (valid.includes(key) || VIEW_KEYS.includes(key) || TRACKING_KEY.test(key)) continue;
    if (filters && key.startsWith(ATTRIBUTE_PREFIX)) continue;
    const near = nearKey(key.slice(0, 100), valid);
    const advice = near ? `Did you mean ${near}?` : `Use one of: ${valid.join(", ")}.`;
    throw new FilterError(key, `"${key.slice(0, 100)}" is not a parameter here. ${advice}`);
  }
}
