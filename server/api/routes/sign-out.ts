import { requirePerson, teamAuth, withCookies } from "../../auth/team-auth";
import { emptyReply } from "../access-fields";
import { serverRoute } from "../route";

export const signOutRoute = serverRoute(
  { summary: "Sign out", role: "signed_in", response: emptyReply },
  async ({ caller, request }) => {
    requirePerson(caller);
    return withCookies({}, await teamAuth().signOut(request.headers));
  },
);
