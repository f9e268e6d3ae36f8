import { z } from "zod";
import { listIncidents } from "@/db/alerts/incidents";
import { INCIDENT_STATES } from "@/lib/alerts/names";
import { oneOf } from "@/lib/alerts/schemas/fields";
import { incidentBody, incidentSchema } from "@/lib/alerts/schemas/incident";
import { openIncident } from "@/server/alerts/incidents";
import { limitParameter } from "@/server/api/paging";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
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
);

export const POST = apiRoute(
  { summary: "Open an incident by hand", role: "member", body: incidentBody, response: incidentSchema, status: 201 },
  ({ scope, body, audit }) => {
    audit({ subject: body.title });
    return openIncident(scope, body, scope.actor);
  },
);
