import { listIncidentAlerts } from "@/db/alerts/alerts";
import { addEvent, deleteIncident, findIncident, insertIncident, updateIncident } from "@/db/alerts/incidents";
import { trackedGroups, updateRule } from "@/db/alerts/rules";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { QUIET } from "@/lib/alerts/machine";
import type { IncidentState } from "@/lib/alerts/names";
import type { Alert, Incident, IncidentBody, IncidentEvent, IncidentPatch } from "@/lib/alerts/schemas/incident";
import { metricFor } from "@/lib/alerts/scope";
import { HOUR_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { retentionStart } from "@/lib/model/project";
import { ApiProblem, invalidFields } from "../api/problem";
import { found } from "./checks";
import type { SiteSettings } from "./context";
import { createMeter } from "./meter";
import { endAlert, endIncident } from "./transitions";

type Author = string | null;

export async function openIncident(scope: QueryScope, body: IncidentBody, author: Author): Promise<Incident> {
  const { title, severity, filter } = body;
  const from = new Date(body.started_at ?? +scope.now - HOUR_MS);
  if (from >= scope.now || from < retentionStart(scope.project, scope.now))
    throw invalidFields([{ field: "started_at", message: "Give a time in the past whose calls are still kept." }]);
  const subject = { metric: metricFor(parseFilter(filter)), filter };
  const cause =
    body.cause ??
    (await createMeter(scope).whole(subject, { from, to: scope.now })).cause ??
    soleCause(parseFilter(filter));
  return changeAlerting(scope, async (store) => {
    const incident = await insertIncident(store, {
      ...subject,
      title,
      severity,
      cause,
      threshold: null,
      started_at: from.toISOString(),
    });
    await addEvent(store, incident.id, { kind: "opened", text: "", author });
    return incident;
  });
}

/** The calls in its window have been dealt with. It fires again only if later ones breach too. */
async function restartGroup(store: Store, { rule_id, group }: Alert): Promise<void> {
  const tracked = await trackedGroups(store, rule_id);
  const own = tracked.find((one) => one.group === group);
  const others = tracked.filter((one) => one !== own);
  const firing = others.some(({ phase }) => phase.name === "firing");
  const groups = [...others, { group, phase: QUIET, countsFrom: +store.now, follows: own?.follows }];
  await updateRule(store, rule_id, { groups, ...(!firing && { state: "no_data", reading: null }) });
}

async function changeState(
  store: Store,
  settings: SiteSettings,
  incident: Incident,
  state: IncidentState,
  author: Author,
): Promise<void> {
  const { id } = incident;
  if (state === "resolved") {
    for (const alert of await listIncidentAlerts(store, id)) {
      if (alert.resolved_at) continue;
      await endAlert(store, settings, alert, "by_hand");
      await restartGroup(store, alert);
    }
    await endIncident(store, incident, "by_hand", author);
    return;
  }
  if (state === "acknowledged" && incident.state === "resolved")
    throw new ApiProblem(409, "This incident is already resolved. Reopen it first.");
  await addEvent(store, id, { kind: state === "open" ? "reopened" : state, text: "", author });
  await updateIncident(store, id, { state, resolved_at: null, resolution: null, refresh_at: store.now.toISOString() });
}

export function editIncident(
  scope: QueryScope,
  settings: SiteSettings,
  id: string,
  patch: IncidentPatch,
  author: Author,
): Promise<Incident> {
  return changeAlerting(scope, async (store) => {
    const incident = found(await findIncident(store, id), "incident");
    const { title = incident.title, severity = incident.severity, state = incident.state } = patch;
    if (state !== incident.state) await changeState(store, settings, incident, state, author);
    return updateIncident(store, id, { title, severity });
  });
}

export function addNote(scope: QueryScope, id: string, text: string, author: Author): Promise<IncidentEvent> {
  return changeAlerting(scope, async (store) => {
    found(await findIncident(store, id), "incident");
    return addEvent(store, id, { kind: "note", text, author });
  });
}

export function removeIncident(scope: QueryScope, id: string): Promise<Incident> {
  return changeAlerting(scope, async (store) => {
    const incident = found(await findIncident(store, id), "incident");
    if (!incident.resolved_at) throw new ApiProblem(409, "Resolve the incident before deleting it.");
    await deleteIncident(store, id);
    return incident;
  });
}
