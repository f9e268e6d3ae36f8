import { backtestSchema, completeRule, previewBody } from "@/lib/alerts/schemas/rule";
import { previewRule } from "@/server/alerts/history";
import { apiRoute } from "@/server/api/route";

export const POST = apiRoute(
  {
    summary: "Replay an alert rule over the last 7 days, without saving it",
    role: "member",
    audit: false,
    body: previewBody,
    response: backtestSchema,
  },
  ({ scope, body }) => previewRule(scope, completeRule({ name: "Preview", ...body })),
);
