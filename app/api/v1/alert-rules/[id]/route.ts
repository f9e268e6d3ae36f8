import { findRule } from "@/db/alerts/rules";
import { rulePatch, ruleSchema } from "@/lib/alerts/schemas/rule";
import { found } from "@/server/alerts/checks";
import { editRule, removeRule } from "@/server/alerts/rules";
import { apiRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = apiRoute(
  { summary: "Get an alert rule", role: "viewer", response: ruleSchema },
  async ({ scope, params: { id = "" } }) => found(await findRule(scope, id), "rule"),
);

export const PATCH = apiRoute(
  { summary: "Change an alert rule", role: "member", body: rulePatch, response: ruleSchema },
  ({ scope, params: { id = "" }, body }) => editRule(scope, getRuntime().settings, id, body),
);

export const DELETE = apiRoute(
  { summary: "Delete an alert rule", role: "member", response: ruleSchema },
  ({ scope, params: { id = "" } }) => removeRule(scope, getRuntime().settings, id),
);
