import { readTiers } from "@/lib/changes/buckets";
import { searchedWindow } from "@/lib/changes/find-change";
import { filterWith } from "@/lib/model/filter";
import type { TimeFilter } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { callSource } from "./call-source";
import { searchFaults } from "./search";

/** Brings into memory the counts that a search of this range reads, under any filter. */
export async function prepareSearches(scope: QueryScope, time: TimeFilter): Promise<void> {
  const calls = filterWith({ time, outcome: ["truncated", "failed"] });
  // The fewer calls a filter leaves, the further back they are read finely.
  await readTiers(await callSource(scope, calls), searchedWindow(calls, scope.now), Number.POSITIVE_INFINITY);
  // Code that has never run is several times as slow.
  await searchFaults(scope, [calls, filterWith({ time, ending: ["bad"] })]);
}
