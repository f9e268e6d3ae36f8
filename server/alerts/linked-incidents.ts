import { listAlertsMeasuring } from "@/db/alerts/alerts";
import { findIncident } from "@/db/alerts/incidents";
import type { Store } from "@/db/alerts/store";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { countedFilter, type Subject, scopeQuery } from "@/lib/alerts/scope";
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

/** The filter that finds the calls of a message's link, if their alert has followed them to another operation. */
export async function followedFilter(store: Store, filter: TraceFilter): Promise<TraceFilter | null> {
  if (filter.at !== "end") return null;
  const alerts = await listAlertsMeasuring(store, resolveTime(filter.time, store.now).to);
  const isLinked = (subject: Subject): boolean => scopeQuery(countedFilter(subject)) === scopeQuery(filter);
  const moved = alerts.find(
    (alert) => !isLinked(alert) && alert.former_filters.some((former) => isLinked({ ...alert, filter: former })),
  );
  return moved ? { ...filter, operation: [moved.group] } : null;
}
