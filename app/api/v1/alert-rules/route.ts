import { z } from "zod";
import { listRules } from "@/db/alerts/rules";
import { completeRule, ruleBody, ruleSchema } from "@/lib/alerts/schemas/rule";
import { createRule } from "@/server/alerts/rules";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  { summary: "List the alert rules", role: "viewer", response: z.object({ alert_rules: z.array(ruleSchema) }) },
  async ({ scope }) => ({ alert_rules: await listRules(scope) }),
);

export const POST = apiRoute(
  { summary: "Create an alert rule", role: "member", body: ruleBody, response: ruleSchema, status: 201 },
  ({ scope, body }) => createRule(scope, completeRule(body)),
);
