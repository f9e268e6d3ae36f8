import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Change } from "@/lib/changes/types";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import type { Reuse, searchFaults } from "./search";

/** While one waits for Postgres, the other computes. */
const AT_ONCE = 2;
export const MOST_WAITING = 64;
/** Ranges move with the clock, so a result gets old even while no call comes. */
const KEPT_MS = 10_000;
const MOST_KEPT = 200;

/** The code of the error that a search is refused with. */
export const TOO_MANY_SEARCHES = "TOO_MANY_SEARCHES";

/** Differs whenever a project's settings or counts do, in whichever copy of the app they were changed. */
async function editionOf({ db, project }: QueryScope): Promise<string> {
  const [edition] = await db.reader`
    select (
      select sum(hashtextextended(version::text, 0)) from count_versions
      where project_id = ${project.id} and (counts = 'series' or (counts = 'entry_counts' and grain_minutes = 1440))
    ) as stored, (select count(*) from entry_count_changes where project_id = ${project.id}) as waiting`;
  return JSON.stringify([project, edition]);
}

/**
 * Runs few searches at a time, and equal ones once. Nobody is given a search that began before a call came or went:
 * those who ask after that wait for the next, together.
 */
export function shareSearches(
  search: typeof searchFaults,
): (scope: QueryScope, filters: TraceFilter[]) => Promise<Change[]> {
  const inTurn = pLimit(AT_ONCE);
  const kept = new LRUCache<string, Promise<unknown>>({ max: MOST_KEPT, ttl: KEPT_MS, ttlAutopurge: true });
  const [waiting, running] = [new Map<string, Promise<Change[]>>(), new Map<string, Promise<unknown>>()];

  function reuseIn(edition: string): Reuse {
    return <Result>(name: string, work: () => Promise<Result>): Promise<Result> => {
      const key = edition + name;
      const known = kept.get(key) as Promise<Result> | undefined;
      if (known) return known;
      const result = work();
      kept.set(key, result);
      result.catch(() => kept.peek(key) === result && kept.delete(key));
      return result;
    };
  }

  async function run(key: string, scope: QueryScope, filters: TraceFilter[]): Promise<Change[]> {
    await running.get(key);
    return await inTurn(() => {
      waiting.delete(key);
      const found = editionOf(scope).then((edition) => {
        const reuse = reuseIn(edition);
        return reuse(key, () => search(scope, filters, reuse));
      });
      const end = (): boolean => running.delete(key);
      running.set(key, found.then(end, end));
      return found;
    });
  }

  return async (scope, filters) => {
    const key = JSON.stringify([scope.project, filters.map((filter) => `${filterParams(filter)}`)]);
    const known = kept.get((await editionOf(scope)) + key) ?? waiting.get(key);
    if (known) return (await known) as Change[];
    if (waiting.size >= MOST_WAITING) {
      const message = "Too many searches for what changed are waiting. Try again shortly.";
      throw Object.assign(new Error(message), { code: TOO_MANY_SEARCHES });
    }
    const found = run(key, scope, filters);
    waiting.set(key, found);
    return await found;
  };
}
