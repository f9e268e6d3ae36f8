import {
  insertAlert,
  listFiringAlerts,
  listIncidentAlerts,
  listUnresolvedIncidentAlerts,
  saveAlertProgress,
  updateAlert,
} from "@/db/alerts/alerts";
import { channelsTold, queueMessage } from "@/db/alerts/deliveries";
import { addEvent, findIncident, insertIncident, listOpenIncidents, updateIncident } from "@/db/alerts/incidents";
import type { RuleRow } from "@/db/alerts/rules";
import type { Store } from "@/db/alerts/store";
import type { GroupStep } from "@/lib/alerts/groups";
import { alertMessage } from "@/lib/alerts/message";
import { type Resolution, SEVERITIES } from "@/lib/alerts/names";
import { type CallsWithCause, isRelated } from "@/lib/alerts/relate";
import type { Alert, Incident } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { countedUnit, subjectOf } from "@/lib/alerts/scope";
import type { RuleVerdict } from "@/lib/alerts/verdict";
import { alertName, describeMeasurement, isClosed, RESOLUTION_LABELS } from "@/lib/alerts/wording";
import { createAnnouncer } from "./announce";
import { type SiteSettings, siteOf } from "./context";

// Everything here runs in the transaction that saves a rule's state, so a message is queued exactly when it changes.

/** The incidents that are not resolved, and all their alerts. */
interface Unresolved {
  incidents: Map<string, Incident>;
  alerts: Alert[];
}

/** A step of a rule's group. One that fires brings what is needed to find its incident. */
export type AlertStep = GroupStep & { callsWithCause?: CallsWithCause };

async function startAlert(
  store: Store,
  unresolved: Unresolved,
  rule: RuleRow,
  step: AlertStep,
  measurement: Measurement,
): Promise<Alert> {
  const { group, phase, callsWithCause = [] } = step;
  const facts = {
    ...subjectOf(rule, group),
    severity: rule.severity,
    threshold: rule.threshold,
    cause: measurement.cause,
  };
  const alert = { ...facts, rule_id: rule.id, rule_name: rule.name, group, fired_at: store.now.toISOString() };
  let incident = [...unresolved.incidents.values()].find((one) => isRelated(one, alert, callsWithCause));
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

export async function endIncident(
  store: Store,
  incident: Incident,
  resolution: Resolution,
  author?: string | null,
): Promise<void> {
  const time = store.now.toISOString();
  const recovery = resolution === "recovered" ? `Enough good ${countedUnit(incident)}s have arrived.` : "";
  const event = isClosed({ resolution })
    ? { kind: "closed" as const, text: "Its last alert ended without a recovery." }
    : { kind: "resolved" as const, text: recovery };
  await addEvent(store, incident.id, { ...event, author });
  await updateIncident(store, incident.id, { state: "resolved", resolution, resolved_at: time, refresh_at: time });
}

/** An incident ends as its last alert did. One that was opened by hand may be about more, and is left to a person. */
async function endWithLastAlert(store: Store, incidentId: string, resolution: Resolution): Promise<void> {
  const incident = await findIncident(store, incidentId);
  if (!incident || incident.threshold === null) return;
  const alerts = await listIncidentAlerts(store, incidentId);
  if (alerts.every(({ resolved_at }) => resolved_at)) await endIncident(store, incident, resolution);
}

/** Ends a rule's alerts, but for those that `stands` keeps, and gives the kept ones. */
export async function endAlertsOf(
  store: Store,
  settings: SiteSettings,
  ruleId: string,
  resolution: Resolution,
  stands: (alert: Alert) => boolean = () => false,
): Promise<Alert[]> {
  const alerts = (await listFiringAlerts(store)).filter(({ rule_id }) => rule_id === ruleId);
  for (const alert of alerts.filter((one) => !stands(one))) {
    await endAlert(store, settings, alert, resolution);
    await endWithLastAlert(store, alert.incident_id, resolution);
  }
  return alerts.filter(stands);
}

/** Messages name an alert's present cause, and the page that they link to must not name another. */
async function followCause(
  store: Store,
  { id, cause, threshold, explanation }: Incident,
  firing: Alert[],
): Promise<void> {
  const causes = firing.flatMap((alert) => (alert.incident_id === id && alert.cause) || []);
  if (threshold === null || causes.length === 0 || causes.some((one) => one === cause)) return;
  await updateIncident(store, id, {
    cause: causes[0],
    explanation: explanation && { ...explanation, fix: null, mix: undefined },
  });
}

/** Where other alerts or a person hold an incident to its cause, an alert that now has another gets its own. */
async function leaveIfStrayed(store: Store, { incidents, alerts }: Unresolved, alert: Alert): Promise<Alert> {
  const { id, cause, metric, filter, severity, threshold, last_breach } = alert;
  const incident = incidents.get(alert.incident_id);
  if (!incident?.cause || !cause || cause === incident.cause) return alert;
  const holds = (other: Alert): boolean =>
    other.incident_id === incident.id && other.id !== id && !other.resolved_at && other.cause === incident.cause;
  if (incident.threshold !== null && !alerts.some(holds)) return alert;
  const title = alertName(alert);
  const facts = { title, cause, metric, filter, severity, threshold };
  const own = await insertIncident(store, { ...facts, started_at: last_breach.from });
  await addEvent(store, own.id, { kind: "alert_fired", text: `${title}: ${describeMeasurement(alert, last_breach)}` });
  const text = `${title}: It now needs another fix, so it has an incident of its own`;
  await addEvent(store, incident.id, { kind: "alert_resolved", text });
  // It is explained again, since the old explanation was of the old cause.
  const moved = { incident_id: own.id, at_firing: last_breach, what_changed: null };
  await updateAlert(store, id, { ...moved, explained: false });
  for (const one of alerts) if (one.id === id) one.incident_id = own.id;
  return { ...alert, ...moved };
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
  evaluations: { rule: RuleRow; steps: AlertStep[] }[],
): Promise<void> {
  const active = evaluations.flatMap(({ rule, steps }) =>
    steps.filter(({ phase, event }) => phase.name === "firing" || event).map((step) => ({ rule, step })),
  );
  if (active.length === 0) return;
  // A rule that speaks once for an incident must see what the others say at the same moment.
  active.sort((a, b) => Number(a.rule.once_per_incident) - Number(b.rule.once_per_incident));
  const unresolved: Unresolved = {
    incidents: new Map((await listOpenIncidents(store)).map((incident) => [incident.id, incident])),
    alerts: await listUnresolvedIncidentAlerts(store),
  };
  const announce = await createAnnouncer(store, settings, unresolved.alerts);
  const continuing: Alert[] = [];
  const endings = new Map<string, Resolution>();

  for (const { rule, step } of active) {
    const { group, verdict, measurement, event } = step;
    if (!measurement) continue;
    const alert =
      event === "fired"
        ? await startAlert(store, unresolved, rule, step, measurement)
        : unresolved.alerts.find((one) => one.rule_id === rule.id && one.group === group && !one.resolved_at);
    if (!alert) continue;
    if (event === "resolved" || event === "lapsed") {
      const resolution = event === "resolved" ? "recovered" : "no_traffic";
      await endAlert(store, settings, alert, resolution, event === "resolved" ? measurement : alert.last_breach);
      endings.set(alert.incident_id, resolution);
      continue;
    }
    const current = await leaveIfStrayed(store, unresolved, withReading(alert, rule, verdict, measurement));
    const standing = {
      alert: current,
      verdict,
      growing: event === "fired" || measurement.count > alert.latest.count,
      acknowledged: unresolved.incidents.get(current.incident_id)?.state === "acknowledged",
      siblings: unresolved.alerts.filter((one) => one.incident_id === current.incident_id && one.id !== alert.id),
    };
    continuing.push(await announce(rule, standing));
  }

  await saveAlertProgress(store, continuing);
  for (const incident of unresolved.incidents.values()) await followCause(store, incident, continuing);
  for (const [incidentId, resolution] of endings) await endWithLastAlert(store, incidentId, resolution);
}
