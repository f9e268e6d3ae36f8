import { z } from "zod";
import { endOtherSessions } from "@/db/access/users";
import { serverRoute } from "@/lib/server/api/route";
import { requirePerson } from "@/lib/server/auth/team-auth";
import { getRuntime } from "@/lib/server/runtime";

export const DELETE = serverRoute(
  { summary: "Sign out everywhere else", role: "signed_in", response: z.object({ ended: z.int() }) },
  async ({ caller }) => {
    const { id, sessionId } = requirePerson(caller);
    return { ended: await endOtherSessions(getRuntime().db, id, sessionId) };
  },
);
