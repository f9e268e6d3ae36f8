import type { Overflow } from "@/lib/model/overflow";
import type { RejectionReason } from "@/lib/otlp/errors";
import type { MishandlingMark, OutcomeFields } from "@/lib/outcome/names";
import { sumOf } from "@/lib/stats/lists";
import { type Proportion, sumProportions, type Weights, weightsOf } from "@/lib/stats/proportion";

/** The newest span of a group. */
export interface Sighting {
  time: Date;
  traceId: string;
  spanId: string;
}

export interface EndingCounts {
  calls: number;
  /** Their ending is not known, so Likely truncated calls are among them. */
  notReported: number;
  /** Of `notReported`, the calls known to have been streamed. */
  notReportedStreams: number;
  /** Of `notReported` and `calls`, where some were sampled. */
  weighted?: Weights;
}

/** The calls that one service made through one sender. */
export interface ServiceSender extends EndingCounts {
  service: string | null;
  sender: string;
  last: Sighting | null;
}

/** A value that was sent and could not be used. */
export interface Oddity<Value extends string = string> {
  value: Value;
  count: number;
  services: (string | null)[];
  last: Sighting | null;
}

/** A service whose calls state a weight. */
export interface SampledService {
  service: string | null;
  calls: number;
  estimatedCalls: number;
}

export interface RejectionTotal {
  reason: RejectionReason;
  records: number;
  lastSeen: Date | null;
}

export interface CoverageReport extends EndingCounts {
  /** The start of the project's newest span, whatever the filter. */
  lastSpanTime: Date | null;
  /** Those with the most unreported calls first. */
  sources: ServiceSender[];
  /** Sources past the limit. Their calls are in the totals. */
  sourcesLeftOut: number;
  /** Services that sent traces, none of which held a model call. */
  servicesWithoutCalls: (string | null)[];
  mishandled: Record<MishandlingMark, number>;
  unknownFinishWords: Oddity[];
  droppedFields: Oddity<keyof OutcomeFields>[];
  /** One for each service whose clock ran ahead. The value says how far. */
  fastClocks: Oddity[];
  overflows: Overflow[];
  sampled: SampledService[];
  /** Of the whole project: a rejected span is not read far enough to be filtered. */
  rejections: RejectionTotal[];
}

function unreported({ calls, notReported, weighted }: EndingCounts): Proportion {
  return { bad: notReported, total: calls, weighted };
}

export function addEndings(counts: readonly EndingCounts[]): EndingCounts {
  const { bad, total, weighted } = sumProportions(counts.map(unreported));
  return {
    calls: total,
    notReported: bad,
    notReportedStreams: sumOf(counts, (one) => one.notReportedStreams),
    ...(weighted && { weighted }),
  };
}

/** Null without calls. */
export function reportedShare(counts: EndingCounts): number | null {
  const { bad, total } = weightsOf(unreported(counts));
  return total > 0 ? (total - bad) / total : null;
}
