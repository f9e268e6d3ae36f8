import { z } from "zod";
import { compareHref } from "@/lib/compare/request";
import { BASES, type Comparison, REASONS, type RunRate, type Side, VERDICTS } from "@/lib/compare/types";
import { tracesHref } from "@/lib/model/links";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import { shareOf } from "@/lib/stats/proportion";

const rateSchema = z
  .object({
    count: z.int(),
    runs: z.int(),
    rate: z.number().nullable().describe("Weighted, where runs were sampled. Null without runs"),
    estimated: z.boolean().describe("Runs were sampled, so rate is an estimate"),
    low: z.number().describe("With high, a 95% interval for this rate alone, at one look"),
    high: z.number(),
    link: z.string().describe("Lists the runs in count"),
  })
  .meta({ id: "RunRate" });

const figure = z.number().nullable();

const sideSchema = z
  .object({
    value: z.string().nullable().describe("Null for a baseline that was neither given nor found"),
    runs: z.int().describe("Finished runs"),
    bad: z.int(),
    unknown: z.int().describe("Runs whose spans do not say whether they gave an answer"),
    bad_rate: rateSchema,
    endings: z.array(rateSchema.extend({ ending: z.enum(RUN_ENDINGS) })).describe("Those that either side has"),
    per_run: z
      .object({ input_tokens: figure, output_tokens: figure, cost_usd: figure, median_ms: figure, p95_ms: figure })
      .describe("Mean tokens and cost, and the durations of the newest 2,000 runs"),
    link: z.string().nullable().describe("Lists the runs"),
  })
  .meta({ id: "ComparedSide" });

export const comparisonSchema = z.object({
  verdict: z.enum(VERDICTS),
  sentence: z.string(),
  reason: z.enum(REASONS),
  notes: z.array(z.string()).describe("What else bears on the verdict"),
  by: z.string(),
  margin: z.number(),
  basis: z.enum(BASES).nullable().describe("before_after where the candidate mostly ran without the baseline"),
  difference: z
    .object({ estimate: z.number(), at_most: z.number().describe("At 95%, however often it is asked for") })
    .nullable()
    .describe("The candidate's rate of bad runs less the baseline's, on the candidate's mix of routes and times"),
  baseline: sideSchema,
  candidate: sideSchema,
  routes: z
    .array(
      z.object({
        service: z.string().nullable(),
        operation: z.string().nullable(),
        baseline: rateSchema,
        candidate: rateSchema,
      }),
    )
    .describe("The bad runs of the ten routes that differ most"),
  values: z.array(z.object({ value: z.string(), runs: z.int() })).describe("The 50 values of by with most runs"),
  link: z.string().describe("The page that shows this comparison"),
});

export type ComparisonJson = z.infer<typeof comparisonSchema>;

/** Links are absolute, and begin with `publicUrl`. */
export function comparisonJson(comparison: Comparison, project: string, publicUrl: string): ComparisonJson {
  const { verdict, sentence, reason, notes, by, margin, basis, difference, candidate, baseline, filter } = comparison;
  const rateJson = (rate: RunRate): z.infer<typeof rateSchema> => ({
    count: rate.bad,
    runs: rate.total,
    rate: rate.total > 0 ? shareOf(rate) : null,
    estimated: rate.weighted !== undefined,
    ...rate.interval,
    link: publicUrl + tracesHref(project, rate.filter),
  });
  const sideJson = ({ value, runs, bad, unknown, endings, perRun, ...side }: Side): z.infer<typeof sideSchema> => ({
    value,
    runs,
    bad: bad.bad,
    unknown: unknown.bad,
    bad_rate: rateJson(bad),
    endings: endings.map((rate) => ({ ending: rate.ending, ...rateJson(rate) })),
    per_run: {
      input_tokens: perRun.inputTokens,
      output_tokens: perRun.outputTokens,
      cost_usd: perRun.costUsd,
      median_ms: perRun.medianMs,
      p95_ms: perRun.p95Ms,
    },
    link: value === null ? null : publicUrl + tracesHref(project, side.filter),
  });
  // A baseline that is named is never doubted, so naming this one would show another verdict.
  const named = reason === "baseline_replaced" ? null : baseline.value;
  const asked = { by, candidate: candidate.value ?? undefined, baseline: named, margin, filter };
  return {
    verdict,
    sentence,
    reason,
    notes,
    by,
    margin,
    basis,
    difference: difference && { estimate: difference.estimate, at_most: difference.atMost },
    baseline: sideJson(baseline),
    candidate: sideJson(candidate),
    routes: comparison.routes.map((route) => ({
      ...route,
      baseline: rateJson(route.baseline),
      candidate: rateJson(route.candidate),
    })),
    values: comparison.values,
    link: publicUrl + compareHref(project, asked),
  };
}
