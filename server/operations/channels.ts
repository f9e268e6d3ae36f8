import { z } from "zod";
import { listDeliveries } from "@/db/alerts/deliveries";
import {
  attemptSchema,
  channelSchema,
  deliveryQuery,
  deliverySchema,
  releaseSchema,
  savedChannelSchema,
} from "@/lib/alerts/schemas/channel";
import { createChannel, editChannel, getChannel, listChannels, removeChannel, testChannel } from "../alerts/channels";
import { releaseAllDeliveries, releaseDeliveries } from "../alerts/release-deliveries";
import { retryDelivery } from "../alerts/retry-delivery";
import { limitParameter } from "../api/paging";
import { channelBody, channelPatch } from "../channels/bodies";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation, serverOperation } from "./operation";

export const channelOperations: Operation[] = [
  projectOperation(
    "GET /channels",
    {
      summary: "List the notification channels",
      role: "viewer",
      response: z.object({ channels: z.array(channelSchema) }),
    },
    async ({ scope }) => ({ channels: await listChannels(scope, getRuntime().settings) }),
  ),
  projectOperation(
    "POST /channels",
    {
      summary: "Create a notification channel",
      role: "admin",
      body: channelBody,
      response: savedChannelSchema,
      status: 201,
    },
    ({ scope, body }) => createChannel(scope, getRuntime().settings, body),
  ),
  projectOperation(
    "GET /channels/{id}",
    { summary: "Get a notification channel", role: "viewer", response: channelSchema },
    ({ scope, params: { id } }) => getChannel(scope, getRuntime().settings, id),
  ),
  projectOperation(
    "PATCH /channels/{id}",
    { summary: "Change a notification channel", role: "admin", body: channelPatch, response: savedChannelSchema },
    ({ scope, params: { id }, body }) => editChannel(scope, getRuntime().settings, id, body),
  ),
  projectOperation(
    "DELETE /channels/{id}",
    { summary: "Delete a notification channel", role: "admin", response: channelSchema },
    ({ scope, params: { id } }) => removeChannel(scope, getRuntime().settings, id),
  ),
  projectOperation(
    "POST /channels/{id}/test",
    { summary: "Send a test message to a channel", role: "member", response: attemptSchema },
    ({ scope, params: { id } }) => testChannel(scope, getRuntime().settings, id),
  ),
  projectOperation(
    "GET /deliveries",
    {
      summary: "List the deliveries of notifications, newest first",
      role: "viewer",
      query: deliveryQuery.extend({ limit: limitParameter }),
      response: z.object({ deliveries: z.array(deliverySchema), next_cursor: z.string().nullable() }),
    },
    ({ scope, query }) => listDeliveries(scope, query),
  ),
  projectOperation(
    "POST /deliveries/release",
    { summary: "Resume the deliveries that a restore held", role: "admin", response: releaseSchema },
    ({ scope }) => releaseDeliveries(scope),
  ),
  projectOperation(
    "POST /deliveries/{id}/retry",
    { summary: "Try a delivery again now", role: "member", response: deliverySchema },
    ({ scope, params: { id } }) => retryDelivery(scope, id),
  ),
  serverOperation(
    "POST /server/deliveries/release",
    {
      summary: "Resume the deliveries that a restore held, in every project",
      role: "server_admin",
      response: releaseSchema,
    },
    () => releaseAllDeliveries(getRuntime(), new Date()),
  ),
];
