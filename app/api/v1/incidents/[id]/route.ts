import { findIncidentDetail } from "@/db/alerts/incidents";
import { incidentDetailSchema, incidentPatch, incidentSchema } from "@/lib/alerts/schemas/incident";
import { found } from "@/server/alerts/checks";
import { editIncident, removeIncident } from "@/server/alerts/incidents";
import { apiRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = apiRoute(
  { summary: "Get an incident with its alerts and timeline", role: "viewer", response: incidentDetailSchema },
  async ({ scope, params: { id = "" } }) => found(await findIncidentDetail(scope, id), "incident"),
);

export const PATCH = apiRoute(
  {
    summary: "Acknowledge, resolve, reopen or rename an incident",
    role: "member",
    body: incidentPatch,
    response: incidentSchema,
  },
  async ({ scope, params: { id = "" }, body, audit }) => {
    const incident = await editIncident(scope, getRuntime().settings, id, body, scope.actor);
    audit({ subject: incident.title });
    return incident;
  },
);

export const DELETE = apiRoute(
  { summary: "Delete a resolved incident", role: "admin", response: incidentSchema },
  async ({ scope, params: { id = "" }, audit }) => {
    const incident = await removeIncident(scope, id);
    audit({ subject: incident.title });
    return incident;
  },
);
