import type { Overflow } from "@/lib/model/overflow";
import type { RejectionReason } from "@/lib/otlp/errors";
import type { MishandlingMark, OutcomeFields } from "@/lib/outcome/names";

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
  /** Of the whole project: a rejected span is not read far enough to be filtered. */
  rejections: RejectionTotal[];
}

export function addEndings(counts: readonly EndingCounts[]): EndingCounts {
  const sum = (key: keyof EndingCounts): number => counts.reduce((total, one) => total + one[key], 0);
  return { calls: sum("calls"), notReported: sum("notReported"), notReportedStreams: sum("notReportedStreams") };
}

/** Null without calls. */
export function reportedShare({ calls, notReported }: EndingCounts): number | null {
  return calls > 0 ? (calls - notReported) / calls : null;
}
