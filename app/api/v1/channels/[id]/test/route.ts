import { attemptSchema } from "@/lib/alerts/schemas/channel";
import { testChannel } from "@/lib/server/alerts/channels";
import { apiRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const POST = apiRoute(
  { summary: "Send a test message to a channel", role: "member", response: attemptSchema },
  ({ scope, params: { id = "" } }) => testChannel(scope, getRuntime().settings, id),
);
