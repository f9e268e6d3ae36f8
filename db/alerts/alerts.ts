import { and, asc, desc, eq, isNull, sql } from "drizzle-orm";
import { type Alert, alertSchema } from "@/lib/alerts/schemas/incident";
import type { Database } from "../core/connect";
import { alerts, incidents } from "../core/schema/alerts";
import { columnsOf, inProject, onlyRow, type Store } from "./store";

const shown = columnsOf(alerts, alertSchema);

export function listFiringAlerts(store: Store): Promise<Alert[]> {
  const firing = and(inProject(alerts, store), isNull(alerts.resolved_at));
  return store.db.orm.select(shown).from(alerts).where(firing).orderBy(asc(alerts.fired_at));
}

export function listIncidentAlerts({ db }: Store, incidentId: string): Promise<Alert[]> {
  return db.orm.select(shown).from(alerts).where(eq(alerts.incident_id, incidentId)).orderBy(asc(alerts.fired_at));
}

/** Firing or not, of the incidents that are not resolved. */
export function listUnresolvedIncidentAlerts(store: Store): Promise<Alert[]> {
  return store.db.orm
    .select(shown)
    .from(alerts)
    .innerJoin(incidents, eq(incidents.id, alerts.incident_id))
    .where(and(inProject(incidents, store), isNull(incidents.resolved_at)))
    .orderBy(asc(alerts.fired_at));
}

/** Those whose messages may have counted a window that ends at this time. */
export function listAlertsMeasuring(store: Store, to: Date): Promise<Alert[]> {
  const time = to.toISOString();
  const during = sql`(${alerts.at_firing} ->> 'to')::timestamptz <= ${time} and coalesce(${alerts.resolved_at} >= ${time}, true)`;
  return store.db.orm
    .select(shown)
    .from(alerts)
    .where(and(inProject(alerts, store), during))
    .orderBy(desc(alerts.fired_at));
}

/** Newest first. */
export function listRuleAlerts({ db }: Store, ruleId: string, limit: number): Promise<Alert[]> {
  return db.orm
    .select(shown)
    .from(alerts)
    .where(eq(alerts.rule_id, ruleId))
    .orderBy(desc(alerts.fired_at))
    .limit(limit);
}

/** The one that fires, if any does. */
export async function findLatestAlert({ db }: Store, ruleId: string, group: string): Promise<Alert | undefined> {
  const [alert] = await db.orm
    .select(shown)
    .from(alerts)
    .where(and(eq(alerts.rule_id, ruleId), eq(alerts.group, group)))
    .orderBy(sql`${alerts.resolved_at} desc nulls first`)
    .limit(1);
  return alert;
}

export function insertAlert(
  { db, project }: Store,
  alert: Omit<typeof alerts.$inferInsert, "project_id">,
): Promise<Alert> {
  return onlyRow(
    db.orm
      .insert(alerts)
      .values({ ...alert, project_id: project.id })
      .returning(shown),
  );
}

export function updateAlert({ db }: Store, id: string, changes: Partial<typeof alerts.$inferSelect>): Promise<Alert> {
  return onlyRow(db.orm.update(alerts).set(changes).where(eq(alerts.id, id)).returning(shown));
}

/** Also that of its incident's chart, if that shows this alert. */
export async function moveThreshold(store: Store, alert: Alert, threshold: number): Promise<void> {
  const { id, incident_id, metric, filter } = alert;
  const same = [eq(incidents.metric, metric), eq(incidents.filter, filter), eq(incidents.threshold, alert.threshold)];
  await updateAlert(store, id, { threshold });
  await store.db.orm
    .update(incidents)
    .set({ threshold })
    .where(and(eq(incidents.id, incident_id), ...same));
}

/** Saves what an evaluation changes of alerts that go on firing. */
export async function saveAlertProgress({ db }: Store, continuing: Alert[]): Promise<void> {
  await db.orm.execute(sql`
    update alerts a
    set (rule_name, severity, cause, first_step, latest, last_breach, notified_at)
      = (c.rule_name, c.severity, c.cause, c.first_step, c.latest, c.last_breach, c.notified_at)
    from jsonb_populate_recordset(null::alerts, ${JSON.stringify(continuing)}::text::jsonb) c where a.id = c.id`);
}

/** Of every project, oldest first. */
export function listUnexplainedAlerts(db: Database, limit: number): Promise<(Alert & { project_id: number })[]> {
  return db.orm
    .select({ ...shown, project_id: alerts.project_id })
    .from(alerts)
    .where(eq(alerts.explained, false))
    .orderBy(asc(alerts.fired_at))
    .limit(limit);
}

/** Null when another copy of the app got there first. */
export async function saveAlertExplanation({ db }: Store, id: string, changes: Partial<Alert>): Promise<Alert | null> {
  const unexplained = and(eq(alerts.id, id), eq(alerts.explained, false));
  const [alert] = await db.orm
    .update(alerts)
    .set({ ...changes, explained: true })
    .where(unexplained)
    .returning(shown);
  return alert ?? null;
}
