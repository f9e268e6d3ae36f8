import { DEFAULT_PROJECT } from "@/lib/model/links";
import { type ListState, listHref, parseListState } from "@/lib/traces/list-state";

export const MAX_VIEWS = 100;
export const MAX_VIEW_NAME_LENGTH = 80;

/** A filter and sort of the traces list, under a name that the whole project shares. */
export interface SavedView {
  id: number;
  name: string;
  query: string;
}

/** What a view keeps of the list: neither its project, nor its page, nor the open trace, nor what was new. */
export function viewQuery({ filter, sort }: Pick<ListState, "filter" | "sort">): string {
  return listHref(
    { project: DEFAULT_PROJECT, filter: { ...filter, newSince: null }, sort, cursor: null },
    {},
    "",
  ).slice(1);
}

export function viewHref(project: string, { query }: SavedView): string {
  return listHref(parseListState(project, new URLSearchParams(query)));
}
