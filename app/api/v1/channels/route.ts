import { z } from "zod";
import { channelBody, channelSchema, savedChannelSchema } from "@/lib/alerts/schemas/channel";
import { createChannel, listChannels } from "@/lib/server/alerts/channels";
import { apiRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const GET = apiRoute(
  {
    summary: "List the notification channels",
    role: "viewer",
    response: z.object({ channels: z.array(channelSchema) }),
  },
  async ({ scope }) => ({ channels: await listChannels(scope, getRuntime().settings) }),
);

export const POST = apiRoute(
  {
    summary: "Create a notification channel",
    role: "admin",
    body: channelBody,
    response: savedChannelSchema,
    status: 201,
  },
  ({ scope, body }) => createChannel(scope, getRuntime().settings, body),
);
