import { and, asc, desc, eq, inArray, isNull, lte, sql } from "drizzle-orm";
import { INCIDENT_STATES, type IncidentState } from "@/lib/alerts/names";
import {
  eventSchema,
  type Incident,
  type IncidentDetail,
  type IncidentEvent,
  incidentSchema,
} from "@/lib/alerts/schemas/incident";
import type { Database } from "../core/connect";
import { incidentEvents, incidents } from "../core/schema/alerts";
import { listIncidentAlerts } from "./alerts";
import { detachClosings } from "./closings";
import { columnsOf, hasId, inProject, onlyRow, type Store } from "./store";

const shown = columnsOf(incidents, incidentSchema);
const shownOfEvent = columnsOf(incidentEvents, eventSchema);

export type IncidentRow = typeof incidents.$inferSelect;

interface IncidentQuery {
  states?: readonly IncidentState[];
  limit: number;
  /** The id of the last incident on the page before. */
  cursor?: string | null;
}

/** Newest first. */
export async function listIncidents(
  store: Store,
  { states = INCIDENT_STATES, limit, cursor }: IncidentQuery,
): Promise<{ incidents: Incident[]; next_cursor: string | null }> {
  const last = cursor ? await findIncident(store, cursor) : null;
  if (cursor && !last) return { incidents: [], next_cursor: null };
  const pastCursor = last
    ? sql`(${incidents.opened_at}, ${incidents.id}) < (${last.opened_at}, ${last.id})`
    : undefined;
  const found = await store.db.orm
    .select(shown)
    .from(incidents)
    .where(and(inProject(incidents, store), inArray(incidents.state, states), pastCursor))
    .orderBy(desc(incidents.opened_at), desc(incidents.id))
    .limit(limit + 1);
  return { incidents: found.slice(0, limit), next_cursor: (found[limit] && found[limit - 1]?.id) ?? null };
}

/** Open or acknowledged, newest first. */
export function listOpenIncidents(store: Store): Promise<Incident[]> {
  const unresolved = and(inProject(incidents, store), isNull(incidents.resolved_at));
  return store.db.orm.select(shown).from(incidents).where(unresolved).orderBy(desc(incidents.opened_at));
}

export async function findIncident(store: Store, id: string): Promise<Incident | null> {
  const [incident] = await store.db.orm
    .select(shown)
    .from(incidents)
    .where(and(inProject(incidents, store), hasId(incidents.id, id)));
  return incident ?? null;
}

export async function findIncidentDetail(store: Store, id: string): Promise<IncidentDetail | null> {
  const incident = await findIncident(store, id);
  if (!incident) return null;
  const [alerts, timeline] = await Promise.all([
    listIncidentAlerts(store, id),
    store.db.orm
      .select(shownOfEvent)
      .from(incidentEvents)
      .where(eq(incidentEvents.incident_id, id))
      .orderBy(asc(incidentEvents.id)),
  ]);
  return { ...incident, alerts, timeline };
}

type NewIncident = Pick<Incident, "title" | "severity" | "cause" | "metric" | "filter" | "threshold" | "started_at">;

export function insertIncident({ db, project, now }: Store, incident: NewIncident): Promise<Incident> {
  const time = now.toISOString();
  const row = { ...incident, project_id: project.id, state: "open" as const, opened_at: time, refresh_at: time };
  return onlyRow(db.orm.insert(incidents).values(row).returning(shown));
}

export function updateIncident({ db }: Store, id: string, changes: Partial<IncidentRow>): Promise<Incident> {
  return onlyRow(db.orm.update(incidents).set(changes).where(eq(incidents.id, id)).returning(shown));
}

export async function deleteIncident(store: Store, id: string): Promise<void> {
  await detachClosings(store, id);
  await store.db.orm.delete(incidents).where(eq(incidents.id, id));
}

export function addEvent(
  { db, project, now }: Store,
  incidentId: string,
  event: Pick<IncidentEvent, "kind" | "text"> & { author?: string | null },
): Promise<IncidentEvent> {
  const row = { ...event, project_id: project.id, incident_id: incidentId, time: now.toISOString() };
  return onlyRow(db.orm.insert(incidentEvents).values(row).returning(shownOfEvent));
}

/** Takes one incident whose figures are due, of any project. If they are not saved, it is due again at `retryAt`. */
export async function claimIncidentToRefresh(db: Database, now: Date, retryAt: Date): Promise<IncidentRow | null> {
  const due = db.orm
    .select({ id: incidents.id })
    .from(incidents)
    .where(lte(incidents.refresh_at, now.toISOString()))
    .orderBy(asc(incidents.refresh_at))
    .limit(1)
    .for("update", { skipLocked: true });
  const [claimed] = await db.orm
    .update(incidents)
    .set({ refresh_at: retryAt.toISOString() })
    .where(eq(incidents.id, due))
    .returning();
  return claimed ?? null;
}

/** Does nothing if the incident was resolved or reopened since it was claimed: that made it due again. */
export async function saveRefresh({ db }: Store, claimed: IncidentRow, changes: Partial<IncidentRow>): Promise<void> {
  await db.orm
    .update(incidents)
    .set(changes)
    .where(and(eq(incidents.id, claimed.id), eq(incidents.refresh_at, claimed.refresh_at ?? "")));
}
