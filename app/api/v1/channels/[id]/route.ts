import { channelPatch, channelSchema, savedChannelSchema } from "@/lib/alerts/schemas/channel";
import { editChannel, getChannel, removeChannel } from "@/lib/server/alerts/channels";
import { apiRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const GET = apiRoute(
  { summary: "Get a notification channel", role: "viewer", response: channelSchema },
  ({ scope, params: { id = "" } }) => getChannel(scope, getRuntime().settings, id),
);

export const PATCH = apiRoute(
  { summary: "Change a notification channel", role: "admin", body: channelPatch, response: savedChannelSchema },
  ({ scope, params: { id = "" }, body }) => editChannel(scope, getRuntime().settings, id, body),
);

export const DELETE = apiRoute(
  { summary: "Delete a notification channel", role: "admin", response: channelSchema },
  ({ scope, params: { id = "" } }) => removeChannel(scope, getRuntime().settings, id),
);
