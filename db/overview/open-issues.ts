import { fromKeys } from "@/lib/base/tables";
import { causeKeysOf } from "@/lib/changes/faults";
import type { Change } from "@/lib/changes/types";
import { PLACE_KEYS } from "@/lib/issues/group";
import type { IssuePage } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { listIssues } from "../issues/list";

/** The open issues, led by the largest of each cause that is rising, newest rise first. A count alone favours the old. */
export async function issuesByUrgency(
  scope: QueryScope,
  filter: TraceFilter,
  rises: Promise<Change[]>,
  limit: number,
): Promise<Pick<IssuePage, "issues" | "total">> {
  const list = (narrower: Partial<TraceFilter>, most: number): Promise<IssuePage> =>
    listIssues(scope, { ...filter, ...narrower }, { state: "open", inRange: true, limit: most });
  const [usual, changes] = await Promise.all([list({}, limit), rises]);
  const rising = changes
    .filter(({ end }) => !end)
    .sort((one, other) => +other.onset - +one.onset)
    .flatMap((change) => {
      const own = change.during.filter;
      const place = fromKeys(PLACE_KEYS, (key) => (own[key].length > 0 ? own[key] : filter[key]));
      return causeKeysOf(change).map((cause) => ({ ...place, cause: [cause] }));
    });
  const leading = await Promise.all(rising.slice(0, limit).map((narrower) => list(narrower, 1)));
  const byId = new Map([...leading, usual].flatMap(({ issues }) => issues.map((issue) => [issue.id, issue] as const)));
  return { issues: [...byId.values()].slice(0, limit), total: usual.total };
}
