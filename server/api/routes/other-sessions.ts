import { z } from "zod";
import { endOtherSessions } from "@/db/access/users";
import { requirePerson } from "../../auth/team-auth";
import { getRuntime } from "../../runtime/runtime";
import { serverRoute } from "../route";

export const otherSessionsRoute = serverRoute(
  { summary: "Sign out everywhere else", role: "signed_in", response: z.object({ ended: z.int() }) },
  async ({ caller }) => {
    const { id, sessionId } = requirePerson(caller);
    return { ended: await endOtherSessions(getRuntime().db, id, sessionId) };
  },
);
