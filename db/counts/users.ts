import type { TraceFilter } from "@/lib/model/filter";
import { unitOf } from "@/lib/model/units";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { inWindow } from "./entry-time";
import { recallReachedUsers } from "./reached-users";
import { type Fragment, joined, type Selection, select } from "./selection";
import { idList } from "./series";

/** Where blocks cannot tell the users, entries are read: at most this many, for all groups together. */
const MOST_ENTRIES_READ = 50_000;

const COLUMNS = { users: "user_id", sessions: "session_id", traces: "trace_id" };
type Counted = keyof typeof COLUMNS;

type Distinct<Key extends Counted> = Record<Key | "users", number> & {
  /** The entries that name no user. */
  anonymous: number;
  /** There were too many entries to read them all, so there may be more of each. */
  atLeast: boolean;
};

function columnsOf(sql: Sql, keys: Counted[]): Fragment {
  return sql`${sql.unsafe(keys.map((key) => COLUMNS[key]).join(", "))}`;
}

/** Joined to `series`, bad calls look common to the planner, and it reads through all the good ones. So they come as an array. */
export function inSeries(sql: Sql, selection: Selection, ids: Fragment): Fragment {
  return sql`e.series_id = any(${ids}) and ${inWindow(sql, selection)} and ${selection.entryCondition ?? sql`true`}`;
}

/** The sources yield a `position` and the keys' columns. Gives a row for each position. */
function countDistinct<Key extends Counted>(
  sql: Sql,
  sources: Fragment[],
  keys: ("users" | Key)[],
): Promise<(Omit<Distinct<never>, "atLeast"> & Record<Key | "position" | "read", number>)[]> {
  const entries = sql`(${joined(sql, sources, "union all")}) e`;
  // Grouping hashes, where `distinct` sorts, but it serves only one column.
  const [rows, distinct] =
    keys.length === 1
      ? [sql`select position, user_id, count(*) as entries from ${entries} group by 1, 2`, ""]
      : [sql`select *, 1 as entries from ${entries}`, "distinct"];
  const counts = keys.map((key) => `count(${distinct} ${COLUMNS[key]})::int as ${key}`);
  return sql`
    select position, ${sql.unsafe(counts.join(", "))}, sum(entries)::int as read,
      coalesce(sum(entries) filter (where user_id is null), 0)::int as anonymous
    from (${rows}) found group by position`;
}

/** The distinct users of the calls, or with an `ending` the runs, that pass a filter, and what else is asked for. */
export async function countUsersOfCalls<Key extends Counted = never>(
  scope: QueryScope,
  filter: TraceFilter,
  also: Key[] = [],
  most = MOST_ENTRIES_READ,
): Promise<Distinct<Key>> {
  const recalled = also.length === 0 && (await recallReachedUsers(scope, filter, [], () => ["all"]));
  if (recalled) return { users: 0, anonymous: 0, ...recalled.get("all"), atLeast: false } as Distinct<Key>;
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const keys = ["users" as const, ...also];
  const ids = sql`array(select s.id from series s where ${selection.seriesCondition} and s.kind = ${unitOf(filter)})`;
  const calls = sql`select 0 as position, ${columnsOf(sql, keys)} from entries e where ${inSeries(sql, selection, ids)} limit ${most + 1}`;
  const [row] = await countDistinct(sql, [calls], keys);
  const counts = Object.fromEntries(keys.map((key) => [key, row?.[key] ?? 0])) as Record<Key | "users", number>;
  return { ...counts, anonymous: row?.anonymous ?? 0, atLeast: (row?.read ?? 0) > most };
}

/** The most entries to read of any one group. What small groups leave of their share goes to the larger ones. */
function shareOfEach(groups: { size: number }[], most: number): number {
  let left = most;
  for (const [index, { size }] of groups.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (groups.length - index));
    if (size > share) return share;
    left -= size;
  }
  return most;
}

/** The distinct users of each group of series, in their order. `size` is its entries in the selection, by the counts. */
export async function countUsersOfGroups(
  { db: { reader: sql } }: QueryScope,
  selection: Selection,
  groups: { ids: number[]; size: number }[],
  most = MOST_ENTRIES_READ,
): Promise<Omit<Distinct<never>, "anonymous">[]> {
  const limit = shareOfEach(groups, most);
  const all = groups.map(({ ids, size }, position) => ({ ids, position, isLarge: size > limit }));
  const entriesOf = (some: typeof all): Fragment => {
    const seriesIds = some.flatMap(({ ids }) => ids);
    const positions = some.flatMap(({ ids, position }) => ids.map(() => position));
    return sql`
      select position, user_id from entries e
      join (select unnest(${`{${seriesIds}}`}::text::bigint[]) as series_id, unnest(${`{${positions}}`}::text::int[]) as position) owner
        on owner.series_id = e.series_id
      where ${inSeries(sql, selection, idList(sql, seriesIds))}`;
  };
  const sources = [
    entriesOf(all.filter(({ isLarge }) => !isLarge)),
    ...all.filter(({ isLarge }) => isLarge).map((group) => sql`(${entriesOf([group])} limit ${limit})`),
  ];
  const users = new Map((await countDistinct(sql, sources, ["users"])).map((row) => [row.position, row.users]));
  return all.map(({ position, isLarge }) => ({ users: users.get(position) ?? 0, atLeast: isLarge }));
}
