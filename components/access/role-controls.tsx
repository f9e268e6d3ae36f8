"use client";

import { type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { Checkbox, Select } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import { ROLE_HINTS, ROLE_LABELS, ROLES, type Role } from "@/lib/access/roles";
import type { Member, User } from "@/lib/access/types";

const OPTIONS = ROLES.map((role) => (
  <option key={role} value={role}>
    {ROLE_LABELS[role]}
  </option>
));

export function RoleField({ initial }: { initial: Role }): ReactNode {
  const [role, setRole] = useState(initial);
  return (
    <Field label="Role" hint={ROLE_HINTS[role]}>
      <Select name="role" value={role} onChange={(event) => setRole(event.target.value as Role)}>
        {OPTIONS}
      </Select>
    </Field>
  );
}

function RowError({ error }: { error?: string }): ReactNode {
  return (
    error && (
      <p role="alert" className="max-w-56 pb-1 text-danger text-xs">
        {error}
      </p>
    )
  );
}

export function MemberRole({ member }: { member: Member }): ReactNode {
  const form = useApiForm({ method: "PATCH", path: `/api/v1/members/${member.id}` });
  return (
    <>
      <Select
        aria-label={`Role of ${member.email}`}
        aria-busy={form.pending}
        value={member.role}
        onChange={(event) => form.send({ role: event.target.value })}
      >
        {OPTIONS}
      </Select>
      <RowError error={form.error} />
    </>
  );
}

export function ServerAdminSwitch({ user }: { user: User }): ReactNode {
  const form = useApiForm({ method: "PATCH", path: `/api/v1/accounts/${user.id}` });
  return (
    <>
      <Checkbox
        aria-label={`${user.email} is a server admin`}
        aria-busy={form.pending}
        checked={user.serverAdmin}
        onChange={(event) => form.send({ server_admin: event.target.checked })}
      />
      <RowError error={form.error} />
    </>
  );
}
