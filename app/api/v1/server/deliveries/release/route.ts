import { releaseSchema } from "@/lib/alerts/schemas/channel";
import { releaseAllDeliveries } from "@/lib/server/alerts/release-deliveries";
import { serverRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const POST = serverRoute(
  {
    summary: "Resume the deliveries that a restore held, in every project",
    role: "server_admin",
    response: releaseSchema,
  },
  () => releaseAllDeliveries(getRuntime(), new Date()),
);
