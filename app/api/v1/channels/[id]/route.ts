import { channelPatch, channelSchema, savedChannelSchema } from "@/lib/alerts/schemas/channel";
import { editChannel, getChannel, removeChannel } from "@/server/alerts/channels";
import { apiRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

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
