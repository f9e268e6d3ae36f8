import { z } from "zod";
import { endOtherSessions } from "@/db/access/users";
import { serverRoute } from "@/server/api/route";
import { requirePerson } from "@/server/auth/team-auth";
import { getRuntime } from "@/server/runtime/runtime";

export const DELETE = serverRoute(
  { summary: "Sign out everywhere else", role: "signed_in", response: z.object({ ended: z.int() }) },
  async ({ caller }) => {
    const { id, sessionId } = requirePerson(caller);
    return { ended: await endOtherSessions(getRuntime().db, id, sessionId) };
  },
);
