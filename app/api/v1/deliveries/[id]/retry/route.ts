import { deliverySchema } from "@/lib/alerts/schemas/channel";
import { retryDelivery } from "@/server/alerts/retry-delivery";
import { apiRoute } from "@/server/api/route";

export const POST = apiRoute(
  { summary: "Try a delivery again now", role: "member", response: deliverySchema },
  ({ scope, params: { id = "" } }) => retryDelivery(scope, id),
);
