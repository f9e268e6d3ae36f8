import { eventSchema, noteBody } from "@/lib/alerts/schemas/incident";
import { addNote } from "@/server/alerts/incidents";
import { apiRoute } from "@/server/api/route";

export const POST = apiRoute(
  { summary: "Add a note to an incident", role: "member", body: noteBody, response: eventSchema, status: 201 },
  ({ scope, params: { id = "" }, body }) => addNote(scope, id, body.text, scope.actor),
);
