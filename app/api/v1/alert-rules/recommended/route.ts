import { z } from "zod";
import { rulePatch, ruleSchema } from "@/lib/alerts/schemas/rule";
import { addRecommendedRules } from "@/server/alerts/rules";
import { apiRoute } from "@/server/api/route";

export const POST = apiRoute(
  {
    summary: "Add the recommended alert rules",
    role: "member",
    body: rulePatch.pick({ channel_ids: true }).describe("Without channel_ids, they notify every channel"),
    response: z.object({ alert_rules: z.array(ruleSchema).describe("Only those that the project lacked") }),
    status: 201,
  },
  async ({ scope, body }) => ({ alert_rules: await addRecommendedRules(scope, body.channel_ids) }),
);
