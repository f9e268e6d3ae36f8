import { z } from "zod";
import { faultsOf } from "@/db/what-changed/changes";
import { namesBadEnding } from "@/lib/changes/find-change";
import { summaryOf } from "@/lib/changes/sentences";
import { type Change, FINDING_DIMENSIONS, type LinkedRate } from "@/lib/changes/types";
import { nameOrOwn } from "@/lib/model/dimension-schema";
import { filterParams, parseFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { shareOf } from "@/lib/stats/proportion";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { type Operation, projectOperation } from "./operation";

const linkedRate = z
  .object({
    count: z.int().describe("The calls with the outcome, or the runs with the ending"),
    calls: z.int().describe("All calls, or with an ending all finished runs"),
    rate: z.number().describe("count over calls, unless it is estimated"),
    estimated: z.boolean().describe("Spans were sampled, so the rate is weighted. The counts are of what arrived"),
    filter: z.string().describe("The query string that lists their traces, and gives both numbers from /metrics"),
  })
  .meta({ id: "LinkedRate" });

const finding = z
  .object({
    dimension: nameOrOwn(FINDING_DIMENSIONS),
    value: z.string().describe("The suspect value: the new one, where it changed"),
    sentence: z.string(),
    before: linkedRate,
    during: linkedRate,
  })
  .meta({ id: "Finding" });

const call = z.object({ trace_id: z.string(), span_id: z.string() });

function rateJson(linked: LinkedRate): z.infer<typeof linkedRate> {
  const { bad, total: calls, weighted, filter } = linked;
  return {
    count: bad,
    calls,
    rate: shareOf(linked),
    estimated: weighted !== undefined,
    filter: `${filterParams(filter)}`,
  };
}

const rise = z
  .object({
    onset: z.iso.datetime(),
    end: z.iso.datetime().optional().describe("Once good calls prove it over"),
    gap_from: z.iso.datetime().optional().describe("No calls came from then until the onset, so it may be older"),
    quiet_from: z.iso.datetime().optional().describe("The bad calls stopped then, but too few good ones followed"),
    summary: z.string().describe("The rise in a sentence"),
    before: linkedRate,
    during: linkedRate,
    causes: z
      .array(z.object({ cause: z.enum(CAUSE_KEYS), label: z.string(), count: z.int(), filter: z.string() }))
      .describe("Of a rise in failures, most first"),
    findings: z.array(finding).describe("Best first. Empty when the rise is everywhere and nothing came with it"),
    examples: z.object({ good: call, bad: call }).optional(),
  })
  .meta({ id: "Rise" });

function riseJson(change: Change): z.infer<typeof rise> {
  const { onset, end, gapFrom, quietFrom, causes, findings, examples } = change;
  return {
    onset: onset.toISOString(),
    end: end?.toISOString(),
    gap_from: gapFrom?.toISOString(),
    quiet_from: quietFrom?.toISOString(),
    summary: change.sentence,
    before: rateJson(change.before),
    during: rateJson(change.during),
    causes: causes.map(({ cause, phrase, count, filter }) => ({
      cause,
      label: phrase,
      count,
      filter: `${filterParams(filter)}`,
    })),
    findings: findings.map(({ dimension, value, sentence, before, during }) => ({
      dimension,
      value,
      sentence,
      before: rateJson(before),
      during: rateJson(during),
    })),
    examples: examples
      ? {
          good: { trace_id: examples.good.traceId, span_id: examples.good.spanId },
          bad: { trace_id: examples.bad.traceId, span_id: examples.bad.spanId },
        }
      : undefined,
  };
}

export const changesJson = z.object({
  onset: z.iso.datetime().nullable().describe("Null when nothing rose"),
  findings: z.array(finding).describe("Best first. Empty too when the rise is everywhere and nothing came with it"),
  end: z.iso.datetime().optional().describe("Of a rise that is over"),
  summary: z.string().optional().describe("The rise in a sentence"),
  examples: z.object({ good: call, bad: call }).optional(),
  rises: z.array(rise).optional().describe("Each separate rise, strongest first. The fields above are the first's"),
  report: z.string().optional().describe("Each rise on a line of plain text, oldest first"),
  past_retention: pastRetentionJson,
});

export const changeOperations: Operation[] = [
  projectOperation(
    "GET /changes",
    {
      summary: "Find when one outcome's or ending's rate rose, and what explains it",
      role: "viewer",
      filters: true,
      response: changesJson,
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
      const changes = await faultsOf(scope, [filter]);
      const past_retention = await readPastRetention(scope);
      const rises = changes.map(riseJson);
      if (!rises[0]) return { onset: null, findings: [], past_retention };
      const { onset, findings, end, summary, examples } = rises[0];
      return { onset, findings, end, summary, examples, rises, report: summaryOf(changes), past_retention };
    },
  ),
];
