import { z } from "zod";
import { serverRoute } from "@/server/api/route";
import { departureResponse, requirePerson, requireSso } from "@/server/auth/team-auth";

export const POST = serverRoute(
  {
    summary: "Start to connect single sign-on",
    role: "signed_in",
    changes: false,
    response: z.object({ url: z.url() }),
  },
  async ({ caller, request }) => {
    requirePerson(caller);
    return departureResponse(await requireSso().leaveToConnect(request.headers));
  },
);
