import { requireSso } from "../../auth/team-auth";
import { emptyReply } from "../access-fields";
import { openRoute } from "../route";

export const oidcCallbackRoute = openRoute(
  { summary: "Finish single sign-on", role: "anyone", response: emptyReply },
  ({ request }) => requireSso().callback(request),
);
