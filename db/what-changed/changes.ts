import type { Change } from "@/lib/changes/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { searchFaults } from "./search";

/** The separate rises under each filter, strongest first. Each fault is told once, by the first filter that shows it. */
export async function faultsOf(scope: QueryScope, filters: TraceFilter[]): Promise<Change[]> {
  const { db, project, now } = scope;
  if (filters.length === 0) return [];
  return await (db.findFaults ? db.findFaults(project, now, filters) : searchFaults(scope, filters));
}

/** The strongest rise. The filter says how the bad calls or runs ended, and which to look at. */
export async function whatChanged(scope: QueryScope, filter: TraceFilter): Promise<Change | null> {
  return (await faultsOf(scope, [filter]))[0] ?? null;
}
