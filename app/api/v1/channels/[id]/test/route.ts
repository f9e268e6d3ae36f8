import { attemptSchema } from "@/lib/alerts/schemas/channel";
import { testChannel } from "@/server/alerts/channels";
import { apiRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = apiRoute(
  { summary: "Send a test message to a channel", role: "member", response: attemptSchema },
  ({ scope, params: { id = "" } }) => testChannel(scope, getRuntime().settings, id),
);
