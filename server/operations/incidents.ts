import { z } from "zod";
import { findIncidentDetail, listIncidents } from "@/db/alerts/incidents";
import { INCIDENT_STATES } from "@/lib/alerts/names";
import { oneOf } from "@/lib/alerts/schemas/fields";
import {
  eventSchema,
  incidentBody,
  incidentDetailSchema,
  incidentPatch,
  incidentSchema,
  noteBody,
} from "@/lib/alerts/schemas/incident";
import { found } from "../alerts/checks";
import { addNote, editIncident, openIncident, removeIncident } from "../alerts/incidents";
import { limitParameter } from "../api/paging";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation } from "./operation";

export const incidentOperations: Operation[] = [
  projectOperation(
    "GET /incidents",
    {
      summary: "List the incidents, newest first",
      role: "viewer",
      query: z.object({
        state: oneOf(INCIDENT_STATES).optional(),
        limit: limitParameter,
        cursor: z.uuid("Give a next_cursor.").optional(),
      }),
      response: z.object({ incidents: z.array(incidentSchema), next_cursor: z.string().nullable() }),
    },
    ({ scope, query: { state, ...page } }) => listIncidents(scope, { states: state && [state], ...page }),
  ),
  projectOperation(
    "POST /incidents",
    { summary: "Open an incident by hand", role: "member", body: incidentBody, response: incidentSchema, status: 201 },
    ({ scope, body, audit }) => {
      audit({ subject: body.title });
      return openIncident(scope, body, scope.actor);
    },
  ),
  projectOperation(
    "GET /incidents/{id}",
    { summary: "Get an incident with its alerts and timeline", role: "viewer", response: incidentDetailSchema },
    async ({ scope, params: { id } }) => found(await findIncidentDetail(scope, id), "incident"),
  ),
  projectOperation(
    "PATCH /incidents/{id}",
    {
      summary: "Acknowledge, resolve, reopen or rename an incident",
      role: "member",
      body: incidentPatch,
      response: incidentSchema,
    },
    async ({ scope, params: { id }, body, audit }) => {
      const incident = await editIncident(scope, getRuntime().settings, id, body, scope.actor);
      audit({ subject: incident.title });
      return incident;
    },
  ),
  projectOperation(
    "DELETE /incidents/{id}",
    { summary: "Delete a resolved incident", role: "admin", response: incidentSchema },
    async ({ scope, params: { id }, audit }) => {
      const incident = await removeIncident(scope, id);
      audit({ subject: incident.title });
      return incident;
    },
  ),
  projectOperation(
    "POST /incidents/{id}/notes",
    { summary: "Add a note to an incident", role: "member", body: noteBody, response: eventSchema, status: 201 },
    ({ scope, params: { id }, body }) => addNote(scope, id, body.text, scope.actor),
  ),
];
