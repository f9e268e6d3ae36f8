import { z } from "zod";
import { fromKeys } from "@/lib/base/tables";
import {
  type CoverageReport,
  type EndingCounts,
  type Oddity,
  reportedShare,
  type Sighting,
} from "@/lib/coverage/report";
import { nameOrOwn } from "@/lib/model/dimension-schema";
import { FREE_TEXT_KEYS } from "@/lib/model/dimensions";
import { REJECTIONS, type RejectionReason } from "@/lib/otlp/errors";
import { CHIPS, MISHANDLING_MARKS } from "@/lib/outcome/names";
import { MISHANDLING_NEEDS, senderProfile } from "@/lib/spans/coverage";
import { visibilityOf } from "@/lib/spans/coverage/profile";

const endings = {
  calls: z.int(),
  not_reported: z.int().describe("Calls whose ending is not known: `not_reported` or `likely_truncated`"),
  not_reported_streams: z.int().describe("Of those, the ones known to have been streamed"),
  reported_rate: z.number().nullable().describe("From 0 to 1; null without calls"),
};

const sighting = z
  .object({ time: z.iso.datetime(), trace_id: z.string(), span_id: z.string() })
  .nullable()
  .describe("The newest such span in the range");

const oddity = { count: z.int(), services: z.array(z.string().nullable()), last: sighting };

const visibility = z.object({
  level: z.enum(["yes", "partly", "no"]),
  why: z.string().optional(),
  fix: z.string().optional(),
});

export const coverageSchema = z
  .object({
    ...endings,
    last_span_time: z.iso.datetime().nullable().describe("The start of the project's newest span, whatever the filter"),
    sources: z
      .array(
        z.object({
          service: z.string().nullable(),
          sender: z.string(),
          sender_name: z.string(),
          ...endings,
          last: sighting,
          fix: z.string().nullable().describe("How to get the unreported endings; null when there are none"),
          chips: z.record(z.enum(CHIPS), visibility).describe("Which chips this sender can reveal"),
        }),
      )
      .describe("One for each service and sender, those with the most unreported calls first"),
    sources_left_out: z.int().describe("Sources past the first 200. Their calls are in the totals"),
    services_without_calls: z.array(z.string().nullable()),
    mishandling: z.array(z.object({ mark: z.enum(MISHANDLING_MARKS), calls: z.int(), needs: z.string() })),
    unknown_finish_words: z.array(z.object({ word: z.string(), ...oddity })).describe("The 50 most frequent"),
    dropped_fields: z.array(z.object({ field: z.string(), ...oddity })),
    fast_clocks: z
      .array(z.object({ ahead: z.string().describe("Rounded, such as `10 min`"), ...oddity }))
      .describe("One for each service whose spans ended over a minute after they arrived"),
    overflows: z
      .array(
        z.object({
          field: nameOrOwn(FREE_TEXT_KEYS),
          service: z.string().nullable(),
          spans: z.int().describe("Calls, failed steps, and agents that had neither"),
          other_traces: z.int().describe("Traces that have none of those"),
        }),
      )
      .describe("What is counted as `(other)`, since a field had more new values than a day allows"),
    sampled: z
      .array(z.object({ service: z.string().nullable(), calls: z.int(), estimated_calls: z.int() }))
      .describe("The 50 busiest services whose calls state a sampling weight"),
    rejections: z
      .array(
        z.object({
          reason: z.enum(Object.keys(REJECTIONS) as RejectionReason[]),
          description: z.string(),
          records: z.int(),
          last_seen: z.iso.datetime().nullable(),
        }),
      )
      .describe("Spans and log records of the whole project, by the hour in which they were received"),
  })
  .meta({ id: "Coverage" });

type CoverageJson = z.infer<typeof coverageSchema>;

function endingsJson(counts: EndingCounts): z.infer<z.ZodObject<typeof endings>> {
  return {
    calls: counts.calls,
    not_reported: counts.notReported,
    not_reported_streams: counts.notReportedStreams,
    reported_rate: reportedShare(counts),
  };
}

function sightingJson(last: Sighting | null): z.infer<typeof sighting> {
  return last && { time: last.time.toISOString(), trace_id: last.traceId, span_id: last.spanId };
}

function oddityJson({ count, services, last }: Oddity): z.infer<z.ZodObject<typeof oddity>> {
  return { count, services, last: sightingJson(last) };
}

export function coverageJson(report: CoverageReport): CoverageJson {
  return {
    ...endingsJson(report),
    last_span_time: report.lastSpanTime?.toISOString() ?? null,
    sources: report.sources.map((source) => {
      const { name, chips, unreported } = senderProfile(source.sender);
      return {
        service: source.service,
        sender: source.sender,
        sender_name: name,
        ...endingsJson(source),
        last: sightingJson(source.last),
        fix: source.notReported > 0 ? unreported : null,
        chips: fromKeys(CHIPS, (chip) => visibilityOf(chips, chip)),
      };
    }),
    sources_left_out: report.sourcesLeftOut,
    services_without_calls: report.servicesWithoutCalls,
    mishandling: MISHANDLING_MARKS.map((mark) => ({
      mark,
      calls: report.mishandled[mark],
      needs: MISHANDLING_NEEDS[mark],
    })),
    unknown_finish_words: report.unknownFinishWords.map((word) => ({ word: word.value, ...oddityJson(word) })),
    dropped_fields: report.droppedFields.map((field) => ({ field: field.value, ...oddityJson(field) })),
    fast_clocks: report.fastClocks.map((clock) => ({ ahead: clock.value, ...oddityJson(clock) })),
    overflows: report.overflows.map(({ otherTraces, ...overflow }) => ({ ...overflow, other_traces: otherTraces })),
    sampled: report.sampled.map(({ service, calls, estimatedCalls }) => ({
      service,
      calls,
      estimated_calls: estimatedCalls,
    })),
    rejections: report.rejections.map(({ reason, records, lastSeen }) => ({
      reason,
      description: REJECTIONS[reason],
      records,
      last_seen: lastSeen?.toISOString() ?? null,
    })),
  };
}
