import { releaseSchema } from "@/lib/alerts/schemas/channel";
import { releaseAllDeliveries } from "@/server/alerts/release-deliveries";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = serverRoute(
  {
    summary: "Resume the deliveries that a restore held, in every project",
    role: "server_admin",
    response: releaseSchema,
  },
  () => releaseAllDeliveries(getRuntime(), new Date()),
);
