import { listAlertsMeasuring } from "@/db/alerts/alerts";
import { findIncident } from "@/db/alerts/incidents";
import type { Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { tallyEntries } from "@/db/counts/tally";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { countedFilter, scopeQuery } from "@/lib/alerts/scope";
import type { TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";

const SHOWN = 3;

/** The incidents whose Traces link a filter is. The link cannot name them, since its query string is also the API's. */
export async function incidentsLinkingTo(store: Store, filter: TraceFilter): Promise<Incident[]> {
  if (filter.at !== "end") return [];
  const alerts = await listAlertsMeasuring(store, resolveTime(filter.time, store.now).to);
  const linking = alerts.filter((alert) => scopeQuery(countedFilter(alert)) === scopeQuery(filter));
  const ids = [...new Set(linking.map(({ incident_id }) => incident_id))].slice(0, SHOWN);
  return (await Promise.all(ids.map((id) => findIncident(store, id)))).filter((incident) => incident !== null);
}

/** The operation that has the calls of a message's link now, where the one in the link has lost them all. */
export async function followedOperation(scope: QueryScope, filter: TraceFilter): Promise<string | null> {
  const [linked, ...more] = filter.operation;
  if (filter.at !== "end" || !linked || more.length > 0) return null;
  const alerts = await listAlertsMeasuring(scope, resolveTime(filter.time, scope.now).to);
  const moved = alerts.find(({ former_groups }) => former_groups.includes(linked));
  if (!moved) return null;
  const hasCalls = async (name: string): Promise<boolean> =>
    (await tallyEntries(scope, { ...filter, operation: [name] }, { by: [] })).some(({ count }) => count > 0);
  return !(await hasCalls(linked)) && (await hasCalls(moved.group)) ? moved.group : null;
}
