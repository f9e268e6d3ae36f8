"use client";

import { type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { ROLE_HINTS, ROLE_LABELS, ROLES, type Role } from "@/lib/access/roles";

export function RoleField({ initial }: { initial: Role }): ReactNode {
  const [role, setRole] = useState(initial);
  return (
    <Field label="Role" hint={ROLE_HINTS[role]}>
      <Select name="role" value={role} onChange={(event) => setRole(event.target.value as Role)}>
        {ROLES.map((option) => (
          <option key={option} value={option}>
            {ROLE_LABELS[option]}
          </option>
        ))}
      </Select>
    </Field>
  );
}
