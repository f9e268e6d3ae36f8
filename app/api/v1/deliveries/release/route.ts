import { releaseSchema } from "@/lib/alerts/schemas/channel";
import { releaseDeliveries } from "@/server/alerts/release-deliveries";
import { apiRoute } from "@/server/api/route";

export const POST = apiRoute(
  { summary: "Resume the deliveries that a restore held", role: "admin", response: releaseSchema },
  ({ scope }) => releaseDeliveries(scope),
);
