import { z } from "zod";
import { type CallMetrics, callMetrics } from "@/db/counts/call-counts";
import { ratesOverTime } from "@/db/counts/over-time";
import { runMetrics } from "@/db/counts/run-counts";
import { countTraces } from "@/db/counts/trace-counts";
import { coverageReport } from "@/db/coverage/coverage";
import { fromKeys } from "@/lib/base/tables";
import { DIMENSION_COLUMNS } from "@/lib/model/dimensions";
import { NO_VALUE, parseFilter } from "@/lib/model/filter";
import { dimensionNamed } from "@/lib/model/own-dimensions";
import { MAX_GROUPS, MAX_POINTS, MAX_REPLY_POINTS, REST_GROUP, stepsOf } from "@/lib/model/rate-series";
import { countOutcomes, RATE_NAMES } from "@/lib/model/rates";
import { badRunRate, type RunCounts, runsEnding } from "@/lib/model/runs";
import { resolveTime, writeDuration } from "@/lib/model/time-range";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import { OUTCOMES } from "@/lib/outcome/names";
import { sumOf } from "@/lib/stats/lists";
import { weightOf } from "@/lib/stats/weights";
import { coverageJson, coverageSchema } from "../api/coverage-json";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { type Operation, projectOperation } from "./operation";

const byOutcome = z.record(z.enum(OUTCOMES), z.int());

const countsJson = {
  calls: z.int().describe("The denominator: outcome, cause, error_kind, impact and ending do not narrow it"),
  counts: byOutcome.describe("Of those calls"),
  runs: z.int().describe("Finished runs, which the same filters do not narrow"),
  endings: z.record(z.enum(RUN_ENDINGS), z.int()).describe("Of those runs"),
  rates: z
    .record(z.enum([...RATE_NAMES, "bad_run_rate"]), z.number().nullable())
    .describe("Weighted, where spans were sampled"),
};

const seriesJson = z.object({
  group: z.string().nullable().describe(`Null without group_by, and ${NO_VALUE} for those that have no value`),
  values: z.int().optional().describe(`Only on ${REST_GROUP}: how many values it adds up`),
  points: z.array(z.object({ time: z.iso.datetime().describe("The start of its step"), ...countsJson })),
});

const estimatesJson = z.object({
  calls: z.number(),
  counts: z.record(z.enum(OUTCOMES), z.number()),
  runs: z.number(),
  endings: z.record(z.enum(RUN_ENDINGS), z.number()),
});

function estimatesOf(calls: CallMetrics, runs: RunCounts): z.infer<typeof estimatesJson> | null {
  if (!calls.estimates && !runs.sampled) return null;
  return {
    ...(calls.estimates ?? { calls: calls.calls, counts: calls.counts }),
    runs: sumOf(runsEnding(runs, RUN_ENDINGS), weightOf),
    endings: fromKeys(RUN_ENDINGS, (ending) => sumOf(runsEnding(runs, [ending]), weightOf)),
  };
}

export const metricsJson = z.object({
  ...countsJson,
  estimates: estimatesJson
    .nullable()
    .describe("The counts before sampling, which the rates are taken from. Null where nothing was sampled"),
  trace_counts: byOutcome.describe("The traces listed for each outcome, under every other filter"),
  matching_calls: z.int().nullable().describe("Null under a filter on ending, which matches runs"),
  matching_traces: z.int(),
  past_retention: pastRetentionJson,
});

export const countOperations: Operation[] = [
  projectOperation(
    "GET /metrics",
    {
      summary: "Count calls and traces by outcome, and runs by ending, with rates",
      role: "viewer",
      filters: true,
      response: metricsJson,
    },
    async ({ scope }) => {
      const filter = parseFilter(scope.query);
      const [metrics, runs, { total, facets }] = await Promise.all([
        callMetrics(scope, filter, { history: true }),
        runMetrics(scope, filter, { history: true }),
        countTraces(scope, filter),
      ]);
      const { calls, counts, rates, matching } = metrics;
      const traceCounts = {
        ...countOutcomes([]),
        ...Object.fromEntries(facets.outcome.map(({ value, traces }) => [value, traces])),
      };
      return {
        calls,
        counts,
        runs: runs.runs,
        endings: runs.endings,
        rates: { ...rates, bad_run_rate: badRunRate(runs) },
        estimates: estimatesOf(metrics, runs),
        trace_counts: traceCounts,
        matching_calls: filter.ending.length > 0 ? null : matching,
        matching_traces: total,
        past_retention: await readPastRetention(scope, true),
      };
    },
  ),
  projectOperation(
    "GET /series",
    {
      summary: "Count calls and runs over time, with rates, in all or by a dimension",
      role: "viewer",
      filters: true,
      query: z.object({
        group_by: z
          .string()
          .optional()
          .describe(`One of ${DIMENSION_COLUMNS.join(", ")}, or attr.<key> for a dimension of the project`),
        step: z
          .string()
          .optional()
          .describe(`Written like range. At most ${MAX_POINTS} points, and by default about 100`),
      }),
      response: z.object({
        step: z.string(),
        series: z
          .array(seriesJson)
          .describe(
            `Busiest first. Past ${MAX_GROUPS} groups or ${MAX_REPLY_POINTS} points in all, the last is ${REST_GROUP}`,
          ),
        past_retention: pastRetentionJson,
      }),
    },
    async ({ scope, query }) => {
      const filter = parseFilter(scope.query);
      const by = query.group_by
        ? dimensionNamed(scope.project, query.group_by, DIMENSION_COLUMNS, "group_by")
        : undefined;
      const steps = stepsOf(resolveTime(filter.time, scope.now), query.step);
      return {
        step: writeDuration(steps.stepMs),
        series: await ratesOverTime(scope, filter, steps, by),
        past_retention: await readPastRetention(scope, true, by && [by]),
      };
    },
  ),
  projectOperation(
    "GET /coverage",
    {
      summary: "Report how many calls tell their ending, and what each sender cannot reveal",
      role: "viewer",
      filters: true,
      response: coverageSchema.extend({ past_retention: pastRetentionJson }),
    },
    async ({ scope }) => ({
      ...coverageJson(await coverageReport(scope, parseFilter(scope.query))),
      past_retention: await readPastRetention(scope),
    }),
  ),
];
