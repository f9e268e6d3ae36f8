import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { ROLE_LABELS } from "@/lib/access/roles";
import type { Account, Invitation, Member, User } from "@/lib/access/types";
import { ActionsCell, ActionsHeader } from "./actions-column";
import { Avatar } from "./avatar";
import { ResetLinkButton } from "./issue-buttons";
import { MemberRole, ServerAdminRole } from "./role-controls";

function PersonCell({ user, ownId }: { user: User; ownId?: string }): ReactNode {
  return (
    <td className="w-full min-w-32 max-w-0">
      <div className="flex items-center gap-2.5 py-2">
        <span className="max-sm:hidden">
          <Avatar name={user.name} />
        </span>
        <div className="min-w-0">
          <div className="flex items-center gap-1.5">
            <span className="truncate font-medium">{user.name}</span>
            {user.id === ownId && <Badge>You</Badge>}
          </div>
          <div className="wrap-anywhere text-faint text-xs">{user.email}</div>
        </div>
      </div>
    </td>
  );
}

export function MembersTable({ members, ownId }: { members: Member[]; ownId?: string }): ReactNode {
  return (
    <Table label="Members">
      <thead>
        <tr>
          <th>Person</th>
          <th>Role</th>
          <ActionsHeader />
        </tr>
      </thead>
      <tbody>
        {members.map((member) => (
          <tr key={member.id}>
            <PersonCell user={member} ownId={ownId} />
            <td className="whitespace-nowrap text-muted *:w-26">
              {member.serverAdmin ? "Server admin" : <MemberRole member={member} isOwn={member.id === ownId} />}
            </td>
            <ActionsCell>
              {!member.serverAdmin && (
                <ConfirmButton label="Remove" subject={member.email} path={`/api/v1/members/${member.id}`}>
                  {member.id === ownId
                    ? "This is you: you lose this project at once, and only another admin can invite you back."
                    : "They lose this project at once. Keys and tokens that they created keep working until you revoke them."}
                </ConfirmButton>
              )}
            </ActionsCell>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function InvitationsTable({ invitations }: { invitations: Invitation[] }): ReactNode {
  return (
    <Table label="Open invitations">
      <thead>
        <tr>
          <th>Email</th>
          <th>Role</th>
          <th className="max-lg:hidden">Invited by</th>
          <th className="max-sm:hidden">Expires</th>
          <ActionsHeader />
        </tr>
      </thead>
      <tbody>
        {invitations.map(({ id, email, role, createdBy, expiresAt }) => (
          <tr key={id}>
            <td className="wrap-anywhere py-2.5 font-medium">{email}</td>
            <td>{ROLE_LABELS[role]}</td>
            <td className="text-muted max-lg:hidden">{createdBy}</td>
            <td className="text-muted max-sm:hidden">
              <Timestamp time={expiresAt} show="minute" />
            </td>
            <ActionsCell>
              <ConfirmButton label="Withdraw" subject={`the invitation to ${email}`} path={`/api/v1/invitations/${id}`}>
                Its link stops working.
              </ConfirmButton>
            </ActionsCell>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function AccountsTable({ accounts, ownId }: { accounts: Account[]; ownId?: string }): ReactNode {
  return (
    <Table label="Accounts">
      <thead>
        <tr>
          <th>Person</th>
          <th className="max-lg:hidden">Signs in with</th>
          <th>Server admin</th>
          <ActionsHeader />
        </tr>
      </thead>
      <tbody>
        {accounts.map((account) => (
          <tr key={account.id}>
            <PersonCell user={account} ownId={ownId} />
            <td className="whitespace-nowrap text-muted max-lg:hidden">
              {[account.hasPassword && "Password", account.hasSso && "Single sign-on"].filter(Boolean).join(", ")}
            </td>
            <td>
              <ServerAdminRole user={account} isOwn={account.id === ownId} />
            </td>
            <ActionsCell>
              <ResetLinkButton user={account} />
              <ConfirmButton label="Delete" subject={account.email} path={`/api/v1/accounts/${account.id}`}>
                {account.id === ownId
                  ? "This is your own account: you are signed out and lose every project."
                  : "They are signed out and lose every project. Their notes, and the keys and tokens that they created, stay."}
                {account.hasSso && " Remove them at the identity provider too, or they can sign in as a new person."}
              </ConfirmButton>
            </ActionsCell>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
