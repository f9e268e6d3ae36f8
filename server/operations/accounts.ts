import { z } from "zod";
import { deleteUser, findAccount, listAccounts, setServerAdmin, type UserChange } from "@/db/access/users";
import { emptyReply } from "../api/access-fields";
import { accountJson, accountSchema } from "../api/access-json";
import { ApiProblem } from "../api/problem";
import { issueLink } from "../auth/links";
import { teamAuth } from "../auth/team-auth";
import { getRuntime } from "../runtime/runtime";
import { type Operation, serverOperation } from "./operation";

function emailOf(change: UserChange): string {
  if (!change) throw new ApiProblem(404, "There is no account with this id.");
  if (change === "last_admin") throw new ApiProblem(409, "This is the last server admin. Make someone else one first.");
  return change.email;
}

export const accountOperations: Operation[] = [
  serverOperation(
    "GET /accounts",
    { summary: "List every account", role: "server_admin", response: z.object({ accounts: z.array(accountSchema) }) },
    async () => ({ accounts: (await listAccounts(getRuntime().db)).map(accountJson) }),
  ),
  serverOperation(
    "PATCH /accounts/{id}",
    {
      summary: "Grant or take away server admin",
      role: "server_admin",
      body: z.strictObject({ server_admin: z.boolean() }),
      response: emptyReply,
    },
    async ({ params: { id }, body, audit }) => {
      audit({ subject: emailOf(await setServerAdmin(getRuntime().db, id, body.server_admin)) });
      return {};
    },
  ),
  serverOperation(
    "DELETE /accounts/{id}",
    { summary: "Delete an account", role: "server_admin", response: emptyReply },
    async ({ params: { id }, audit }) => {
      audit({ subject: emailOf(await deleteUser(getRuntime().db, id)) });
      return {};
    },
  ),
  serverOperation(
    "POST /accounts/{id}/reset-link",
    {
      summary: "Create a password reset link",
      role: "server_admin",
      response: z.object({ url: z.url().describe("Given only this once"), expires_at: z.iso.datetime() }),
      status: 201,
    },
    async ({ caller, params: { id }, audit }) => {
      teamAuth();
      const account = await findAccount(getRuntime().db, { id });
      if (!account) throw new ApiProblem(404, "There is no account with this id.");
      const { url, expiresAt } = await issueLink(getRuntime(), { kind: "reset", email: account.email }, caller);
      audit({ subject: account.email });
      return { url, expires_at: expiresAt.toISOString() };
    },
  ),
];
