import { emptyReply } from "@/server/api/access-fields";
import { serverRoute } from "@/server/api/route";
import { requirePerson, teamAuth, withCookies } from "@/server/auth/team-auth";

export const POST = serverRoute(
  { summary: "Sign out", role: "signed_in", response: emptyReply },
  async ({ caller, request }) => {
    requirePerson(caller);
    return withCookies({}, await teamAuth().signOut(request.headers));
  },
);
