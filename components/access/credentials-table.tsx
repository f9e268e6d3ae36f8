import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { ROLE_LABELS } from "@/lib/access/roles";
import type { Credential, CredentialKind } from "@/lib/access/types";
import { ActionsCell, ActionsHeader } from "./actions-column";

const KINDS = {
  ingest_key: {
    label: "Ingest keys",
    path: "/api/v1/ingest-keys",
    emptyTitle: "No ingest key yet",
    emptyText: "No exporter can send spans to this project until it has one.",
    consequence: "Exporters that use it are refused within seconds, and drop their spans. This cannot be undone.",
  },
  api_token: {
    label: "API tokens",
    path: "/api/v1/api-tokens",
    emptyTitle: "No API token yet",
    emptyText: "Create one for a script or a dashboard that calls the API.",
    consequence: "Scripts that use it are refused at once. This cannot be undone.",
  },
};

export function CredentialsTable({
  kind,
  credentials,
}: {
  kind: CredentialKind;
  credentials: Credential[];
}): ReactNode {
  const { label, path, emptyTitle, emptyText, consequence } = KINDS[kind];
  if (credentials.length === 0) {
    return (
      <div className="rounded-lg border">
        <EmptyState icon={<KeyRound />} title={emptyTitle}>
          {emptyText}
        </EmptyState>
      </div>
    );
  }
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th>Name</th>
          {kind === "api_token" && <th>Role</th>}
          <th className="max-lg:hidden">Created</th>
          <th>Last used</th>
          <ActionsHeader />
        </tr>
      </thead>
      <tbody>
        {credentials.map(({ id, name, role, prefix, createdAt, createdBy, lastUsedAt, revokedAt, expiresAt }) => {
          const ended = revokedAt ? "Revoked" : expiresAt && +expiresAt <= Date.now() && "Expired";
          return (
            <tr key={id} className={ended ? "text-faint" : undefined}>
              <td className="py-2">
                <div className="wrap-anywhere font-medium">{name}</div>
                <code className="text-faint text-xs">{prefix}…</code>
                {kind === "api_token" && !revokedAt && (
                  <div className="text-faint text-xs">
                    {expiresAt ? (
                      <>
                        {ended || "Expires"} <Timestamp time={expiresAt} />
                      </>
                    ) : (
                      "Never expires"
                    )}
                  </div>
                )}
              </td>
              {role && <td>{ROLE_LABELS[role]}</td>}
              <td className="max-lg:hidden">
                <Timestamp time={createdAt} show="age" />
                <div className="text-faint text-xs">by {createdBy}</div>
              </td>
              <td>
                {lastUsedAt ? <Timestamp time={lastUsedAt} show="age" /> : <span className="text-faint">Never</span>}
              </td>
              <ActionsCell>
                {ended ? (
                  <span className="pr-1.5">
                    <Badge>{ended}</Badge>
                  </span>
                ) : (
                  <ConfirmButton label="Revoke" subject={name} path={`${path}/${id}`}>
                    {consequence}
                  </ConfirmButton>
                )}
              </ActionsCell>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
