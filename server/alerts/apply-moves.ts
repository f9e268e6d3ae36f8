import { findLatestAlert, updateAlert } from "@/db/alerts/alerts";
import { addEvent, findIncident, updateIncident } from "@/db/alerts/incidents";
import type { RuleRow } from "@/db/alerts/rules";
import type { Store } from "@/db/alerts/store";
import type { Move } from "@/lib/alerts/moves";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { subjectOf } from "@/lib/alerts/scope";
import { alertName } from "@/lib/alerts/wording";
import type { SiteSettings } from "./context";
import { endAlertsOf } from "./transitions";

async function moveIncident(store: Store, alert: Alert, moved: Alert): Promise<void> {
  const incident = await findIncident(store, alert.incident_id);
  if (!incident || incident.threshold === null) return;
  if (incident.title === alertName(alert)) await updateIncident(store, incident.id, { title: alertName(moved) });
  if (incident.filter !== alert.filter) return;
  await updateIncident(store, incident.id, {
    // Its findings link to the former name, and an open incident without any is explained again.
    explanation: incident.explanation && { ...incident.explanation, findings: [] },
    filter: moved.filter,
    refresh_at: store.now.toISOString(),
  });
}

/** An alert takes the operation that its calls now have, with the incident that it opened. Nobody is paged for that. */
export async function applyMoves(store: Store, settings: SiteSettings, rule: RuleRow, moves: Move[]): Promise<void> {
  for (const { from, to, isMerge } of moves) {
    const alert = await findLatestAlert(store, rule.id, from);
    if (!alert) continue;
    if (isMerge) await endAlertsOf(store, settings, rule.id, "merged", ({ id }) => id !== alert.id);
    const { filter } = subjectOf(rule, to);
    const moved = await updateAlert(store, alert.id, {
      group: to,
      filter,
      former_groups: [...alert.former_groups, from],
    });
    const text = `${alertName(alert)}: Its calls now count under ${to}`;
    await addEvent(store, alert.incident_id, { kind: "alert_renamed", text });
    await moveIncident(store, alert, moved);
  }
}
