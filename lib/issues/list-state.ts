import { isOneOf } from "@/lib/base/values";
import { parseFilter, type TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { href } from "@/lib/model/links";
import { MAX_SEARCH_LENGTH } from "./search";
import { ISSUE_SORTS, ISSUE_STATES, type IssueSort, type IssueState } from "./types";

export const ISSUES_PER_PAGE = 25;

/** Everything in the URL that decides which issues the page shows. */
export interface IssueListState {
  project: string;
  filter: TraceFilter;
  state: IssueState;
  search: string;
  sort: IssueSort;
  offset: number;
}

function choice<Value extends string>(query: URLSearchParams, key: string, valid: readonly Value[]): Value {
  const value = query.get(key) || valid[0];
  if (isOneOf(valid, value)) return value;
  throw new FilterError(key, `"${value}" is not a valid ${key}. Use one of: ${valid.join(", ")}.`);
}

/** Issues are ranked as they are read, so a cursor is the number of them to pass over. */
export function parseOffset(cursor: string | null | undefined): number {
  if (!/^\d{0,9}$/.test(cursor ?? "")) throw new FilterError("cursor", "This cursor is not from a list of issues.");
  return Number(cursor ?? 0);
}

function parseSearch(query: URLSearchParams): string {
  const search = query.get("search")?.trim() ?? "";
  if (search.length <= MAX_SEARCH_LENGTH) return search;
  throw new FilterError("search", `A search has at most ${MAX_SEARCH_LENGTH} characters.`);
}

export function parseIssueList(project: string, query: URLSearchParams): IssueListState {
  return {
    project,
    filter: parseFilter(query),
    state: choice(query, "state", ISSUE_STATES),
    search: parseSearch(query),
    sort: choice(query, "sort", ISSUE_SORTS),
    offset: parseOffset(query.get("cursor")),
  };
}

export function issueListHref({ project, filter, state, search, sort, offset }: IssueListState): string {
  return href("/issues", project, filter, {
    state: state === "open" ? null : state,
    search,
    sort: sort === "reached" ? null : sort,
    cursor: offset > 0 ? String(offset) : null,
  });
}
