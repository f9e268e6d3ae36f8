import { emptyReply } from "@/server/api/access-fields";
import { openRoute } from "@/server/api/route";
import { requireSso } from "@/server/auth/team-auth";

export const GET = openRoute(
  { summary: "Finish single sign-on", role: "anyone", response: emptyReply },
  ({ request }) => requireSso().callback(request),
);
