import { z } from "zod";
import { returnAddress } from "@/lib/access/return-address";
import { departureResponse, requireSso } from "../../auth/team-auth";
import { openRoute } from "../route";

export const ssoRoute = openRoute(
  {
    summary: "Start single sign-on",
    role: "anyone",
    changes: false,
    body: z.object({ next: z.string().optional() }),
    response: z.object({ url: z.url() }),
  },
  async ({ body, request }) =>
    departureResponse(await requireSso().leaveToSignIn(returnAddress(body.next), request.headers)),
);
