import { z } from "zod";
import { findAccount } from "@/db/access/users";
import { ApiProblem } from "@/server/api/problem";
import { serverRoute } from "@/server/api/route";
import { issueLink } from "@/server/auth/links";
import { teamAuth } from "@/server/auth/team-auth";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = serverRoute(
  {
    summary: "Create a password reset link",
    role: "server_admin",
    response: z.object({ url: z.url().describe("Given only this once"), expires_at: z.iso.datetime() }),
    status: 201,
  },
  async ({ caller, params: { id = "" }, audit }) => {
    teamAuth();
    const account = await findAccount(getRuntime().db, { id });
    if (!account) throw new ApiProblem(404, "There is no account with this id.");
    const { url, expiresAt } = await issueLink(getRuntime(), { kind: "reset", email: account.email }, caller);
    audit({ subject: account.email });
    return { url, expires_at: expiresAt.toISOString() };
  },
);
