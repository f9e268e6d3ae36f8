import { z } from "zod";
import { channelBody, channelSchema, savedChannelSchema } from "@/lib/alerts/schemas/channel";
import { createChannel, listChannels } from "@/server/alerts/channels";
import { apiRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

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
