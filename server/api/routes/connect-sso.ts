import { z } from "zod";
import { departureResponse, requirePerson, requireSso } from "../../auth/team-auth";
import { serverRoute } from "../route";

export const connectSsoRoute = serverRoute(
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
