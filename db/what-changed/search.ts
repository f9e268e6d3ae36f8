import { distinctFaults, repeats } from "@/lib/changes/faults";
import { findChanges, MOST_RISES, namesBadEnding, searchedWindow } from "@/lib/changes/find-change";
import type { Change } from "@/lib/changes/types";
import { liesWithin, widened } from "@/lib/changes/wider";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import { searchedId } from "@/lib/model/searched-id";
import type { QueryScope } from "../core/scope";
import { callSource } from "./call-source";

/** Gives the result of equal work on the same calls, where there is one. */
export type Reuse = <Result>(key: string, work: () => Promise<Result>) => Promise<Result>;

/** A search, and the filters that were searched before it. */
interface Step {
  scope: QueryScope;
  reuse: Reuse;
  before: TraceFilter[];
}

function keyOf(filters: TraceFilter[]): string {
  return JSON.stringify(filters.map((filter) => `${filterParams(filter)}`));
}

/** With the figures of the overview's search, for those that it finds too. */
async function narrowedChanges(step: Step, filter: TraceFilter, told: Promise<Change[]>): Promise<Change[]> {
  const { scope } = step;
  const [source, wide, time] = [await callSource(scope, filter), widened(filter), searchedWindow(filter, scope.now)];
  const [part, whole] = await Promise.all([source.rate({ ...filter, time }), source.rate({ ...wide, time })]);
  if (part.bad === 0) return [];
  // As where every call has the one environment that the page is narrowed to, or every failure its one cause.
  const endsAlike = filter.ending.length === 0 || ENDING_KEYS.every((key) => `${filter[key]}` === `${wide[key]}`);
  const isWhole = endsAlike && part.total === whole.total && part.bad === whole.bad;
  const [own, all] = await Promise.all([
    isWhole ? [] : findChanges(source, filter, scope.now, told),
    changesOf({ ...step, before: step.before.map(widened) }, wide),
  ]);
  const isWithin = await Promise.all(all.map((change) => liesWithin(source, change, filter)));
  const shared = all.filter((_, at) => isWithin[at]);
  return [...own.map((change) => shared.find((one) => repeats(one, change)) ?? change), ...shared];
}

/** Without those that plainly repeat a rise of the filters before it. */
function changesOf(step: Step, filter: TraceFilter): Promise<Change[]> {
  return step.reuse(`changes ${keyOf([...step.before, filter])}`, async () => {
    // A search for one id leaves one trace, which has no rate.
    if (!namesBadEnding(filter) || searchedId(filter)) return [];
    // Whoever asked for those hears of their failure.
    const told = allChanges(step, step.before).catch(() => []);
    if (keyOf([widened(filter)]) !== keyOf([filter])) return await narrowedChanges(step, filter, told);
    return await findChanges(await callSource(step.scope, filter), filter, step.scope.now, told);
  });
}

async function allChanges({ scope, reuse }: Omit<Step, "before">, filters: TraceFilter[]): Promise<Change[]> {
  const each = filters.map((filter, at) => changesOf({ scope, reuse, before: filters.slice(0, at) }, filter));
  return distinctFaults((await Promise.all(each)).flat()).slice(0, MOST_RISES);
}

function reuseWithinSearch(): Reuse {
  const known = new Map<string, Promise<unknown>>();
  return <Result>(key: string, work: () => Promise<Result>): Promise<Result> => {
    if (!known.has(key)) known.set(key, work());
    return known.get(key) as Promise<Result>;
  };
}

/** What `faultsOf` gives, worked out on this thread. */
export function searchFaults(
  scope: QueryScope,
  filters: TraceFilter[],
  reuse: Reuse = reuseWithinSearch(),
): Promise<Change[]> {
  return allChanges({ scope, reuse }, filters);
}
