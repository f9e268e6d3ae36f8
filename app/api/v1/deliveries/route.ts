import { z } from "zod";
import { listDeliveries } from "@/db/alerts/deliveries";
import { deliveryQuery, deliverySchema } from "@/lib/alerts/schemas/channel";
import { limitParameter } from "@/server/api/paging";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  {
    summary: "List the deliveries of notifications, newest first",
    role: "viewer",
    query: deliveryQuery.extend({ limit: limitParameter }),
    response: z.object({ deliveries: z.array(deliverySchema), next_cursor: z.string().nullable() }),
  },
  ({ scope, query }) => listDeliveries(scope, query),
);
