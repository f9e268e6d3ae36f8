import { isOneOf } from "@/lib/base/values";
import { filtersRuns, parseFilter, type Shown, type TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { href } from "@/lib/model/links";
import { SORT_KEYS, type TraceSort } from "@/lib/model/types";

export const PAGE_SIZE = 50;
export const NEWEST_FIRST: TraceSort = { key: "time", descending: true };

/** Everything in the URL that decides which rows the list shows. */
export interface ListState {
  project: string;
  filter: TraceFilter;
  sort: TraceSort;
  cursor: string | null;
}

export function parseListState(project: string, query: URLSearchParams): ListState {
  const [key, order] = [query.get("sort") || "time", query.get("order") || "desc"];
  if (!isOneOf(SORT_KEYS, key))
    throw new FilterError("sort", `"${key}" is not a valid sort. Use one of: ${SORT_KEYS.join(", ")}.`);
  if (order !== "asc" && order !== "desc")
    throw new FilterError("order", `"${order}" is not a valid order. Use asc or desc.`);
  return {
    project,
    filter: parseFilter(query),
    sort: { key, descending: order === "desc" },
    cursor: query.get("cursor") || null,
  };
}

/** Runs, unless the reader has pasted an id or the project has none yet. */
export function shownBy(filter: TraceFilter, hasRuns: boolean, isId: boolean): Shown {
  return isId ? "all" : (filter.show ?? (hasRuns ? "runs" : "all"));
}

/** What the list calls its rows. */
export function rowNoun(filter: TraceFilter): "run" | "trace" {
  return filtersRuns(filter) ? "run" : "trace";
}

type Extra = Record<string, string | null | undefined>;

/** A link to `path` that carries the whole state of the list, without its defaults. */
export function listHref({ project, filter, sort, cursor }: ListState, extra: Extra = {}, path = "/traces"): string {
  return href(path, project, filter, {
    sort: sort.key === "time" ? null : sort.key,
    order: sort.descending ? null : "asc",
    cursor,
    ...extra,
  });
}
