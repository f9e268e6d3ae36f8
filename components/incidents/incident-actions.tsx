import { Check, Eye, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { DoneLabel } from "@/components/ui/button";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { isClosed } from "@/lib/alerts/wording";
import { EditIncident } from "./edit-incident";

/** Each action has a place of its own in every state, which a colleague can change at any moment. */
export function IncidentActions({ incident }: { incident: Incident }): ReactNode {
  const { id, state, title, severity } = incident;
  const patch = { method: "PATCH", path: `/api/v1/incidents/${id}` } as const;
  const resolved = state === "resolved";
  return (
    <>
      <ActionButton
        {...patch}
        body={{ state: "acknowledged" }}
        spent={state !== "open"}
        variant="primary"
        icon={<Eye />}
        title="Stops the reminders"
      >
        <DoneLabel todo="Acknowledge" done="Acknowledged" isDone={state === "acknowledged"} />
      </ActionButton>
      <ActionButton {...patch} body={{ state: "resolved" }} spent={resolved} icon={<Check />}>
        <DoneLabel todo="Resolve" done="Resolved" isDone={resolved && !isClosed(incident)} />
      </ActionButton>
      <ActionButton {...patch} body={{ state: "open" }} spent={!resolved} icon={<RotateCcw />}>
        Reopen
      </ActionButton>
      <EditIncident id={id} title={title} severity={severity} />
    </>
  );
}
