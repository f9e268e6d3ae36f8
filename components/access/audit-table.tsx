import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import type { AuditEvent } from "@/lib/access/types";

export function AuditTable({ events, showProject }: { events: AuditEvent[]; showProject: boolean }): ReactNode {
  if (events.length === 0) {
    return (
      <div className="rounded-lg border">
        <EmptyState icon={<ScrollText />} title="No changes recorded">
          Every change made on these pages or through the API is listed here.
        </EmptyState>
      </div>
    );
  }
  return (
    <Table label="Audit log">
      <thead className="max-sm:hidden">
        <tr>
          <th>Change</th>
          <th>By</th>
          <th>When</th>
        </tr>
      </thead>
      <tbody>
        {events.map(({ id, time, projectSlug, actor, actorKind, address, action, subject, request, fields }) => (
          <tr key={id} className="max-sm:flex max-sm:flex-wrap max-sm:*:h-auto *:py-2 *:align-top">
            <td className="wrap-anywhere min-w-56 max-sm:w-full max-sm:border-b-0 max-sm:pb-0">
              <span className="font-medium">{action}</span>
              {subject && <span className="text-muted">: {subject}</span>}{" "}
              {showProject && projectSlug && <Badge>{projectSlug}</Badge>}
              <code className="block text-2xs text-faint">{[request, ...fields].filter(Boolean).join(" · ")}</code>
            </td>
            <td className="wrap-anywhere min-w-44 max-sm:flex-1">
              {actor} {actorKind === "token" && <Badge>Token</Badge>}
              <div className="text-faint text-xs">{address}</div>
            </td>
            <td className="text-muted">
              <Timestamp time={time} />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
