"use client";

import { Plus, UserRoundPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { User } from "@/lib/access/types";
import { exporterSettings, type SetupTarget } from "@/lib/setup/snippets";
import { ExpiryField, withExpiry } from "./expiry-field";
import { IssueDialog } from "./issue-dialog";
import { RoleField } from "./role-field";
import { ShownOnce } from "./shown-once";

export function InviteButton(): ReactNode {
  return (
    <IssueDialog<{ url: string; email: string }>
      trigger={
        <Button variant="primary">
          <UserRoundPlus />
          Invite
        </Button>
      }
      title="Invite someone"
      description="You get a link to pass on. It works once, for 7 days."
      path="/api/v1/invitations"
      submit="Create link"
      fields={(form) => (
        <>
          <Field label="Email" error={form.fieldError("email")}>
            <Input name="email" type="email" required autoComplete="off" />
          </Field>
          <RoleField initial="member" />
        </>
      )}
      result={({ url, email }) => <ShownOnce label={`Link for ${email}`} text={url} />}
    />
  );
}

export function NewKeyButton(target: SetupTarget): ReactNode {
  return (
    <IssueDialog<{ secret: string }>
      trigger={
        <Button variant="primary">
          <Plus />
          New ingest key
        </Button>
      }
      title="New ingest key"
      description="It sends spans to this project, and can read nothing."
      path="/api/v1/ingest-keys"
      submit="Create key"
      fields={(form) => (
        <Field
          label="Name"
          hint="Where it will be used, so that you know what a revocation stops."
          error={form.fieldError("name")}
        >
          <Input name="name" placeholder="checkout, production" required autoComplete="off" />
        </Field>
      )}
      result={({ secret }) => (
        <>
          <ShownOnce label="Ingest key" text={secret} />
          <ShownOnce label="Exporter settings" text={exporterSettings({ ...target, ingestKey: secret })} />
        </>
      )}
    />
  );
}

export function NewTokenButton({ endpoint }: { endpoint: string }): ReactNode {
  return (
    <IssueDialog<{ secret: string }>
      trigger={
        <Button variant="primary">
          <Plus />
          New API token
        </Button>
      }
      title="New API token"
      description="It acts in this project with the role that you give it."
      path="/api/v1/api-tokens"
      submit="Create token"
      body={withExpiry}
      fields={(form) => (
        <>
          <Field label="Name" hint="The audit log shows it beside the token's changes." error={form.fieldError("name")}>
            <Input name="name" placeholder="Weekly report" required autoComplete="off" />
          </Field>
          <RoleField initial="viewer" />
          <ExpiryField error={form.fieldError("expires_at")} />
        </>
      )}
      result={({ secret }) => (
        <>
          <ShownOnce label="API token" text={secret} />
          <ShownOnce
            label="Try it"
            text={`curl ${endpoint}/api/v1/metrics \\\n  -H 'Authorization: Bearer ${secret}'`}
          />
        </>
      )}
    />
  );
}

export function ResetLinkButton({ user }: { user: User }): ReactNode {
  return (
    <IssueDialog<{ url: string }>
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Reset password of ${user.email}`}>
          Reset password
        </Button>
      }
      title="Reset a password"
      description={`You get a link to pass on to ${user.email}. It works once, for an hour, and using it ends their sessions.`}
      path={`/api/v1/accounts/${user.id}/reset-link`}
      submit="Create link"
      result={({ url }) => <ShownOnce label="Reset link" text={url} />}
    />
  );
}
