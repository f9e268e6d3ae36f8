import type { Issue, IssueGroup } from "./types";
import { issueTitle, placeLabel } from "./words";

export const MAX_SEARCH_LENGTH = 200;

export type SearchedIssue = IssueGroup & Pick<Issue, "id" | "owner" | "ticketUrl" | "note">;

/** The issues that hold every word, in any case, in their title, cause, place, owner, ticket or note. An id must be whole. */
export function searchIssues<One extends SearchedIssue>(issues: readonly One[], search: string): readonly One[] {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return issues;
  return issues.filter((issue) => {
    const { id, cause, owner, ticketUrl, note } = issue;
    const text = [issueTitle(issue), cause, placeLabel(issue), owner, ticketUrl, note].join("\n").toLowerCase();
    return words.every((word) => word === id || text.includes(word));
  });
}
