import { Check, Eye, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { EditIncident } from "./edit-incident";

export function IncidentActions({ incident: { id, state, title, severity } }: { incident: Incident }): ReactNode {
  const patch = { method: "PATCH", path: `/api/v1/incidents/${id}` } as const;
  return (
    <>
      <EditIncident id={id} title={title} severity={severity} />
      {state === "resolved" ? (
        <ActionButton key="reopen" {...patch} body={{ state: "open" }} icon={<RotateCcw />}>
          Reopen
        </ActionButton>
      ) : (
        <ActionButton key="resolve" {...patch} body={{ state: "resolved" }} icon={<Check />}>
          Resolve
        </ActionButton>
      )}
      {state === "open" && (
        <ActionButton
          {...patch}
          body={{ state: "acknowledged" }}
          variant="primary"
          icon={<Eye />}
          title="Stops the reminders"
          className="max-sm:order-first"
        >
          Acknowledge
        </ActionButton>
      )}
    </>
  );
}
