import { z } from "zod";
import { whatChanged } from "@/db/what-changed/changes";
import { namesBadEnding } from "@/lib/changes/find-change";
import { FINDING_DIMENSIONS, type LinkedRate } from "@/lib/changes/types";
import { filterParams, parseFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { type Operation, projectOperation } from "./operation";

const linkedRate = z
  .object({
    count: z.int().describe("The calls with the outcome, or the runs with the ending"),
    calls: z.int().describe("All calls, or with an ending all finished runs"),
    filter: z.string().describe("The query string that lists their traces, and gives both numbers from /metrics"),
  })
  .meta({ id: "LinkedRate" });

const finding = z
  .object({
    dimension: z.enum(FINDING_DIMENSIONS),
    value: z.string().describe("The suspect value: the new one, where it changed"),
    sentence: z.string(),
    before: linkedRate,
    during: linkedRate,
  })
  .meta({ id: "Finding" });

const call = z.object({ trace_id: z.string(), span_id: z.string() });

function rateJson({ bad, total: calls, filter }: LinkedRate): z.infer<typeof linkedRate> {
  return { count: bad, calls, filter: `${filterParams(filter)}` };
}

export const changeOperations: Operation[] = [
  projectOperation(
    "GET /changes",
    {
      summary: "Find when one outcome's or ending's rate rose, and what explains it",
      role: "viewer",
      filters: true,
      response: z.object({
        onset: z.iso.datetime().nullable().describe("Null when nothing rose"),
        findings: z
          .array(finding)
          .describe("Best first. Empty too when the rise is everywhere and nothing came with it"),
        end: z.iso.datetime().optional().describe("Of a rise that is over"),
        summary: z.string().optional().describe("The rise in a sentence"),
        examples: z.object({ good: call, bad: call }).optional(),
        past_retention: pastRetentionJson,
      }),
    },
    async ({ scope }) => {
      const filter = parseFilter(scope.query);
      const { outcome, cause, error_kind, ending } = filter;
      if (ending.length > 1 || (ending.length === 1 && !namesBadEnding(filter))) {
        throw new FilterError(
          "ending",
          "Give one ending whose rise is trouble, such as ending=step_limit, or ending=bad.",
        );
      }
      if (outcome.length > 1 || [outcome, cause, error_kind, ending].flat().length === 0) {
        throw new FilterError(
          "outcome",
          "Give one outcome, such as outcome=truncated, or a cause, error_kind or ending.",
        );
      }
      const change = await whatChanged(scope, filter);
      const past_retention = await readPastRetention(scope);
      if (!change) return { onset: null, findings: [], past_retention };
      const { onset, end, sentence, findings, examples } = change;
      return {
        onset: onset.toISOString(),
        findings: findings.map(({ dimension, value, sentence, before, during }) => ({
          dimension,
          value,
          sentence,
          before: rateJson(before),
          during: rateJson(during),
        })),
        end: end?.toISOString(),
        summary: sentence,
        past_retention,
        examples: examples
          ? {
              good: { trace_id: examples.good.traceId, span_id: examples.good.spanId },
              bad: { trace_id: examples.bad.traceId, span_id: examples.bad.spanId },
            }
          : undefined,
      };
    },
  ),
];
