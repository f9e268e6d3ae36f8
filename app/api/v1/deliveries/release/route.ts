import { releaseSchema } from "@/lib/alerts/schemas/channel";
import { releaseDeliveries } from "@/lib/server/alerts/release-deliveries";
import { apiRoute } from "@/lib/server/api/route";

export const POST = apiRoute(
  { summary: "Resume the deliveries that a restore held", role: "admin", response: releaseSchema },
  ({ scope }) => releaseDeliveries(scope),
);
