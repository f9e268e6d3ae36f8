import { emptyReply } from "@/lib/server/api/access-fields";
import { openRoute } from "@/lib/server/api/route";
import { requireSso } from "@/lib/server/auth/team-auth";

export const GET = openRoute(
  { summary: "Finish single sign-on", role: "anyone", response: emptyReply },
  ({ request }) => requireSso().callback(request),
);
