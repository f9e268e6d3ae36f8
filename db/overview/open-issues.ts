import { causeKeysOf } from "@/lib/changes/faults";
import type { Change } from "@/lib/changes/types";
import { PLACE_KEYS } from "@/lib/issues/group";
import type { ListedIssue } from "@/lib/issues/ranking";
import type { IssuePage } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { issueOperations, listIssues } from "../issues/list";

/** The largest issue of each cause that is rising, where it is rising. */
async function leadersOf(scope: QueryScope, change: Change, ranked: ListedIssue[]): Promise<ListedIssue[]> {
  const { filter } = change.during;
  const place = { ...filter, operation: await issueOperations(scope, filter.operation) };
  const there = ranked.filter((issue) =>
    PLACE_KEYS.every((key) => place[key].length === 0 || place[key].includes(issue[key])),
  );
  return causeKeysOf(change).flatMap((cause) => there.find((issue) => issue.cause === cause) ?? []);
}

/** The open issues, led by those that are rising, newest rise first. A count alone favours the old. */
export function issuesByUrgency(
  scope: QueryScope,
  filter: TraceFilter,
  rises: Promise<Change[]>,
  limit: number,
): Promise<Pick<IssuePage, "issues" | "total">> {
  async function reorder(ranked: ListedIssue[]): Promise<ListedIssue[]> {
    const rising = (await rises).filter(({ end }) => !end).sort((one, other) => +other.onset - +one.onset);
    const leaders = await Promise.all(rising.map((change) => leadersOf(scope, change, ranked)));
    return [...new Set([...leaders.flat(), ...ranked])];
  }
  return listIssues(scope, filter, { state: "open", inRange: true, limit, users: false, reorder });
}
