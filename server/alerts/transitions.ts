import {
  insertAlert,
  listIncidentAlerts,
  listUnresolvedIncidentAlerts,
  saveAlertProgress,
  updateAlert,
} from "@/db/alerts/alerts";
import { channelsTold, queueMessage } from "@/db/alerts/deliveries";
import { addEvent, insertIncident, listOpenIncidents, updateIncident } from "@/db/alerts/incidents";
import type { RuleRow } from "@/db/alerts/rules";
import { listSilences } from "@/db/alerts/silences";
import type { Store } from "@/db/alerts/store";
import type { GroupStep } from "@/lib/alerts/groups";
import { isNotificationDue } from "@/lib/alerts/machine";
import { alertMessage } from "@/lib/alerts/message";
import { type Resolution, SEVERITIES } from "@/lib/alerts/names";
import { isRelated, type Trouble } from "@/lib/alerts/relate";
import type { Alert, Incident } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { countedUnit, subjectOf } from "@/lib/alerts/scope";
import { silenceOf } from "@/lib/alerts/silences";
import type { RuleVerdict } from "@/lib/alerts/verdict";
import { alertName, describeMeasurement, RESOLUTION_LABELS } from "@/lib/alerts/wording";
import { type SiteSettings, siteOf } from "./context";

// Everything here runs in the transaction that saves a rule's state, so a message is queued exactly when it changes.

/** A first message waits at most this long to learn what changed, and then goes without. */
export const EXPLAIN_WAIT_MS = 15_000;

/** The incidents that are not resolved, and all their alerts. */
interface Unresolved {
  incidents: Map<string, Incident>;
  alerts: Alert[];
}

function relatedIncident({ incidents, alerts }: Unresolved, trouble: Trouble): Incident | undefined {
  const sibling = alerts.findLast((alert) => isRelated(alert, trouble));
  if (sibling) return incidents.get(sibling.incident_id);
  return [...incidents.values()].find(
    (incident) =>
      incident.threshold === null && isRelated({ ...incident, rule_id: null, fired_at: incident.opened_at }, trouble),
  );
}

async function startAlert(
  store: Store,
  unresolved: Unresolved,
  rule: RuleRow,
  step: GroupStep,
  measurement: Measurement,
): Promise<Alert> {
  const { group, phase } = step;
  const facts = {
    ...subjectOf(rule, group),
    severity: rule.severity,
    threshold: rule.threshold,
    cause: measurement.cause,
  };
  const alert = { ...facts, rule_id: rule.id, rule_name: rule.name, group, fired_at: store.now.toISOString() };
  let incident = relatedIncident(unresolved, alert);
  if (incident) {
    const severity = SEVERITIES.findLast((level) => level === rule.severity || level === incident?.severity);
    incident = await updateIncident(store, incident.id, { severity, cause: incident.cause ?? alert.cause });
  } else {
    incident = await insertIncident(store, { ...facts, title: alertName(alert), started_at: measurement.from });
  }
  const started = await insertAlert(store, {
    ...alert,
    incident_id: incident.id,
    since: new Date(phase.name === "quiet" ? store.now : phase.since).toISOString(),
    at_firing: measurement,
    last_breach: measurement,
    latest: measurement,
  });
  await addEvent(store, incident.id, {
    kind: "alert_fired",
    text: `${alertName(alert)}: ${describeMeasurement(alert, measurement)}`,
  });
  unresolved.incidents.set(incident.id, incident);
  unresolved.alerts.push(started);
  return started;
}

/** Whoever heard that it fired hears that it ended, even during a silence: an open page must be closed. */
export async function endAlert(
  store: Store,
  settings: SiteSettings,
  alert: Alert,
  resolution: Resolution,
  latest: Measurement = alert.latest,
): Promise<void> {
  const ended = await updateAlert(store, alert.id, { latest, resolution, resolved_at: store.now.toISOString() });
  const message = alertMessage(ended, siteOf(store, settings), store.now);
  await queueMessage(store, await channelsTold(store, alert.id), message, store.now);
  const how = resolution === "recovered" ? describeMeasurement(alert, latest) : RESOLUTION_LABELS[resolution];
  await addEvent(store, alert.incident_id, { kind: "alert_resolved", text: `${alertName(alert)}: ${how}` });
}

export async function markResolved(
  store: Store,
  incidentId: string,
  text: string,
  author?: string | null,
): Promise<Incident> {
  const time = store.now.toISOString();
  await addEvent(store, incidentId, { kind: "resolved", text, author });
  return updateIncident(store, incidentId, { state: "resolved", resolved_at: time, refresh_at: time });
}

/** One that was opened by hand may be about more than its alerts, so it is resolved by hand too. */
async function resolveIfRecovered(store: Store, incident: Incident): Promise<void> {
  const alerts = await listIncidentAlerts(store, incident.id);
  if (incident.threshold === null || alerts.some(({ resolved_at }) => !resolved_at)) return;
  await markResolved(store, incident.id, `Enough good ${countedUnit(incident)}s have arrived.`);
}

function withReading(alert: Alert, { name, severity }: RuleRow, verdict: RuleVerdict, latest: Measurement): Alert {
  const current = { ...alert, rule_name: name, severity, latest };
  if (verdict !== "bad") return current;
  return {
    ...current,
    last_breach: latest,
    cause: latest.cause,
    first_step: latest.cause === alert.cause ? alert.first_step : null,
  };
}

/** Starts, continues and ends alerts, with their incidents and messages. */
export async function applySteps(
  store: Store,
  settings: SiteSettings,
  evaluations: { rule: RuleRow; steps: GroupStep[] }[],
): Promise<void> {
  const active = evaluations.flatMap(({ rule, steps }) =>
    steps.filter(({ phase, event }) => phase.name === "firing" || event).map((step) => ({ rule, step })),
  );
  if (active.length === 0) return;
  const { now } = store;
  const silences = await listSilences(store);
  const unresolved: Unresolved = {
    incidents: new Map((await listOpenIncidents(store)).map((incident) => [incident.id, incident])),
    alerts: await listUnresolvedIncidentAlerts(store),
  };
  const continuing: Alert[] = [];
  const recovering = new Set<string>();

  for (const { rule, step } of active) {
    const { group, verdict, measurement, event } = step;
    if (!measurement) continue;
    const alert =
      event === "fired"
        ? await startAlert(store, unresolved, rule, step, measurement)
        : unresolved.alerts.find((one) => one.rule_id === rule.id && one.group === group && !one.resolved_at);
    if (!alert) continue;
    if (event === "resolved") {
      await endAlert(store, settings, alert, "recovered", measurement);
      recovering.add(alert.incident_id);
      continue;
    }
    const standing = {
      verdict,
      silenced: silenceOf(silences, rule.id, group) !== undefined,
      acknowledged: unresolved.incidents.get(alert.incident_id)?.state === "acknowledged",
      notifiedAt: alert.notified_at ? Date.parse(alert.notified_at) : null,
    };
    const notify = rule.channel_ids.length > 0 && isNotificationDue(standing, rule.repeat_minutes, +now);
    const current = withReading(alert, rule, verdict, measurement);
    if (notify) {
      const message = alertMessage(current, siteOf(store, settings), now);
      await queueMessage(store, rule.channel_ids, message, new Date(+now + (event ? EXPLAIN_WAIT_MS : 0)));
    }
    continuing.push(notify ? { ...current, notified_at: now.toISOString() } : current);
  }

  await saveAlertProgress(store, continuing);
  for (const incident of unresolved.incidents.values()) {
    if (recovering.has(incident.id)) await resolveIfRecovered(store, incident);
  }
}
