import { distinctFaults, repeats } from "@/lib/changes/faults";
import { findChanges, MOST_RISES, namesBadEnding } from "@/lib/changes/find-change";
import type { Change } from "@/lib/changes/types";
import { liesWithin, widened } from "@/lib/changes/wider";
import { filterParams, searchedId, type TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { callSource } from "./call-source";

/** Gives the result of equal work on the same calls, where there is one. */
export type Reuse = <Result>(key: string, work: () => Promise<Result>) => Promise<Result>;

async function changesOf(scope: QueryScope, filter: TraceFilter, reuse: Reuse): Promise<Change[]> {
  // A search for one id leaves one trace, which has no rate.
  if (!namesBadEnding(filter) || searchedId(filter)) return [];
  const under = (one: TraceFilter): Promise<Change[]> =>
    reuse(`changes ${filterParams(one)}`, async () => findChanges(await callSource(scope, one), one, scope.now));
  const wide = widened(filter);
  if (`${filterParams(wide)}` === `${filterParams(filter)}`) return await under(filter);
  const [own, all, source] = await Promise.all([under(filter), under(wide), callSource(scope, filter)]);
  const isWithin = await Promise.all(all.map((change) => liesWithin(source, change, filter)));
  const shared = all.filter((_, at) => isWithin[at]);
  return [...own.map((change) => shared.find((one) => repeats(one, change)) ?? change), ...shared];
}

/** What `faultsOf` gives, worked out on this thread. */
export async function searchFaults(
  scope: QueryScope,
  filters: TraceFilter[],
  reuse: Reuse = (_, work) => work(),
): Promise<Change[]> {
  const changes = await Promise.all(filters.map((filter) => changesOf(scope, filter, reuse)));
  return distinctFaults(changes.flat()).slice(0, MOST_RISES);
}
