import { z } from "zod";
import { findRule, listRules } from "@/db/alerts/rules";
import { deleteSilence, listSilences } from "@/db/alerts/silences";
import {
  backtestSchema,
  completeRule,
  previewBody,
  ruleBody,
  ruleEdit,
  rulePatch,
  ruleSchema,
} from "@/lib/alerts/schemas/rule";
import { silenceBody, silenceSchema } from "@/lib/alerts/schemas/silence";
import { found } from "../alerts/checks";
import { previewRule } from "../alerts/history";
import { showRule, showRules } from "../alerts/overflow";
import { addRecommendedRules, createRule, editRule, removeRule } from "../alerts/rules";
import { createSilence } from "../alerts/silences";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation } from "./operation";

export const alertRuleOperations: Operation[] = [
  projectOperation(
    "GET /alert-rules",
    { summary: "List the alert rules", role: "viewer", response: z.object({ alert_rules: z.array(ruleSchema) }) },
    async ({ scope }) => ({ alert_rules: await showRules(scope, await listRules(scope)) }),
  ),
  projectOperation(
    "POST /alert-rules",
    { summary: "Create an alert rule", role: "member", body: ruleBody, response: ruleSchema, status: 201 },
    async ({ scope, body }) => showRule(scope, await createRule(scope, completeRule(body))),
  ),
  projectOperation(
    "POST /alert-rules/preview",
    {
      summary: "Replay an alert rule over the last 7 days, without saving it",
      role: "member",
      changes: false,
      body: previewBody,
      response: backtestSchema,
    },
    ({ scope, body }) => previewRule(scope, completeRule({ name: "Preview", ...body })),
  ),
  projectOperation(
    "POST /alert-rules/recommended",
    {
      summary: "Add the recommended alert rules",
      role: "member",
      body: rulePatch.pick({ channel_ids: true }).describe("Without channel_ids, they notify every channel"),
      response: z.object({ alert_rules: z.array(ruleSchema).describe("Only those that the project lacked") }),
      status: 201,
    },
    async ({ scope, body }) => ({
      alert_rules: await showRules(scope, await addRecommendedRules(scope, body.channel_ids)),
    }),
  ),
  projectOperation(
    "GET /alert-rules/{id}",
    { summary: "Get an alert rule", role: "viewer", response: ruleSchema },
    async ({ scope, params: { id } }) => showRule(scope, found(await findRule(scope, id), "rule")),
  ),
  projectOperation(
    "PATCH /alert-rules/{id}",
    { summary: "Change an alert rule", role: "member", body: ruleEdit, response: ruleSchema },
    async ({ scope, params: { id }, body }) => showRule(scope, await editRule(scope, getRuntime().settings, id, body)),
  ),
  projectOperation(
    "DELETE /alert-rules/{id}",
    { summary: "Delete an alert rule", role: "member", response: ruleSchema },
    async ({ scope, params: { id } }) => showRule(scope, await removeRule(scope, getRuntime().settings, id)),
  ),
  projectOperation(
    "GET /silences",
    { summary: "List the silences in force", role: "viewer", response: z.object({ silences: z.array(silenceSchema) }) },
    async ({ scope }) => ({ silences: await listSilences(scope) }),
  ),
  projectOperation(
    "POST /silences",
    { summary: "Silence alerts for a while", role: "member", body: silenceBody, response: silenceSchema, status: 201 },
    ({ scope, body }) => createSilence(scope, body, scope.actor),
  ),
  projectOperation(
    "DELETE /silences/{id}",
    { summary: "End a silence", role: "member", response: silenceSchema },
    async ({ scope, params: { id } }) => found(await deleteSilence(scope, id), "silence"),
  ),
];
