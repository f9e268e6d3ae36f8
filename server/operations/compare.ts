import { z } from "zod";
import { compareRuns } from "@/db/compare/compare-runs";
import { DEFAULT_MARGIN, parseCompareRequest } from "@/lib/compare/request";
import { resolveTime } from "@/lib/model/time-range";
import { comparisonJson, comparisonSchema } from "../api/compare-json";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation } from "./operation";

export const compareOperations: Operation[] = [
  projectOperation(
    "GET /compare",
    {
      summary: "Judge whether a release, model or prompt version ends badly more often than its baseline",
      role: "viewer",
      filters: true,
      query: z.object({
        by: z.string().optional().describe("release (the default), model, prompt_version or a dimension's attr.<key>"),
        candidate: z.string().describe("The value to judge"),
        baseline: z
          .string()
          .optional()
          .describe("By default, the value with most other runs on the candidate's routes"),
        margin: z.string().optional().describe(`How much worse may pass, as a difference of rates: ${DEFAULT_MARGIN}`),
      }),
      response: comparisonSchema.extend({ past_retention: pastRetentionJson }),
    },
    async ({ scope }) => {
      const request = parseCompareRequest(scope.query);
      // The links end up in logs, where a sliding range would soon leave these runs behind.
      const { time } = request.filter;
      const filter = { ...request.filter, time: "from" in time ? time : { from: resolveTime(time, scope.now).from } };
      const comparison = await compareRuns(scope, { ...request, filter });
      return {
        ...comparisonJson(comparison, scope.project.slug, getRuntime().settings.publicUrl),
        past_retention: await readPastRetention(scope),
      };
    },
  ),
];
