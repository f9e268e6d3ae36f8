"use client";

import { Pencil } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ROLE_LABELS } from "@/lib/access/roles";
import type { Member, User } from "@/lib/access/types";
import { href } from "@/lib/model/links";
import { RoleField } from "./role-field";

function editable(name: string, value: string): ReactElement {
  return (
    <Button size="sm" aria-label={`${name}: ${value}`} className="min-w-16 justify-between! font-normal!">
      {value}
      <Pencil className="text-faint" />
    </Button>
  );
}

export function MemberRole({ member, isOwn }: { member: Member; isOwn: boolean }): ReactNode {
  const home = href("/", useProject());
  return (
    <ConfirmButton
      label="Change"
      subject={isOwn ? "your own role" : `the role of ${member.email}`}
      trigger={editable(`Role of ${member.email}`, ROLE_LABELS[member.role])}
      method="PATCH"
      path={`/api/v1/members/${member.id}`}
      fields={<RoleField initial={member.role} />}
      variant={isOwn ? "danger" : "primary"}
      doneHref={isOwn ? home : undefined}
    >
      {isOwn
        ? "With a lower role you lose this page and your open invitations. Only another admin can give the role back."
        : `It holds at once.${member.role === "admin" ? " With a lower role, the invitations that they made stop working." : ""}`}
    </ConfirmButton>
  );
}

export function ServerAdminRole({ user, isOwn }: { user: User; isOwn: boolean }): ReactNode {
  const home = href("/", useProject());
  const who = isOwn ? "yourself" : user.email;
  const request = {
    trigger: editable(`${user.email} is a server admin`, user.serverAdmin ? "Yes" : "No"),
    method: "PATCH",
    path: `/api/v1/accounts/${user.id}`,
    body: { server_admin: !user.serverAdmin },
  } as const;
  return user.serverAdmin ? (
    <ConfirmButton {...request} label="Demote" subject={who} doneHref={isOwn ? home : undefined}>
      {isOwn
        ? "You keep only the projects that you are a member of. Only another server admin can undo this."
        : "They keep only the projects that they are a member of, and the links that they made stop working."}
    </ConfirmButton>
  ) : (
    <ConfirmButton {...request} label="Promote" subject={`${who} to server admin`}>
      They can then read and delete every project, and reset any password or delete any account, yours too.
    </ConfirmButton>
  );
}
