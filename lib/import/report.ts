import { formatCount, formatNumber } from "@/lib/base/format";
import type { TimeWindow } from "@/lib/base/time";
import { REJECTIONS, type RejectionCounts, type RejectionReason } from "@/lib/otlp/errors";
import { MIB } from "@/lib/otlp/limits";
import type { Signal } from "@/lib/otlp/types";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Outcome } from "@/lib/outcome/names";
import type { Problem } from "./split-documents";

export const READABLE = "OTLP, Jaeger, Tempo or Langfuse traces";

/** Of a file that is dropped on a page, once it is unpacked. The command has no limit. */
export const MAX_UPLOAD_BYTES = 256 * MIB;
export const UPLOAD_TOO_LARGE = `is larger than ${MAX_UPLOAD_BYTES / MIB} MiB. Use lastword import, which has no limit`;

export interface ImportTotals {
  stored: Record<Signal, number>;
  duplicate: number;
  rejected: number;
  rejections: RejectionCounts;
  /** Requests of metrics, which were passed over. */
  metrics: number;
  /** Lines and files that could not be read. */
  problems: number;
}

/** What the project holds in the range of the imported spans, which is what the links show. */
export interface ImportedRange {
  from: string;
  to: string;
  traces: number;
  calls: number;
  /** A call is OK if it has no other outcome. */
  outcomes: [Outcome, number][];
  runs: number;
  endings: [RunEnding, number][];
}

export interface ImportReport extends ImportTotals {
  project: string;
  /** The project's, after the import. 0 keeps everything. */
  retentionDays: number;
  /** Whether spans are too old because their time was deleted, and not for the retention as it is now. */
  tooOldByDeletion: boolean;
  /** The retention before, if the import lifted it. */
  liftedFromDays: number | null;
  /** Null if no span of the files is in the project. */
  range: ImportedRange | null;
}

export interface UploadReport extends ImportReport {
  firstProblems: Problem[];
}

export function timeOf({ from, to }: ImportedRange): TimeWindow {
  return { from: new Date(from), to: new Date(to) };
}

export function describeTotals({ stored, duplicate, rejected }: ImportTotals): string {
  const logs = stored.logs > 0 ? ` (${stored.traces} spans, ${stored.logs} log records)` : "";
  return `${stored.traces + stored.logs} stored${logs}, ${duplicate} duplicate, ${rejected} rejected`;
}

export function tookNothing({ stored, duplicate }: ImportTotals): boolean {
  return stored.traces + stored.logs + duplicate === 0;
}

function whyTooOld({ retentionDays, tooOldByDeletion, project }: ImportReport): string {
  return tooOldByDeletion
    ? `the retention has already deleted that time from the project ${project}`
    : `it is older than the retention of ${formatCount(retentionDays, "day")}, or within an hour of that. An import does not change the retention of a project that takes live traffic`;
}

/** A sentence for each kind of record that was left out. */
export function describeLeftOut(report: ImportReport): string[] {
  const rejected = (Object.entries(report.rejections) as [RejectionReason, number][]).map(
    ([reason, count]) =>
      `${formatNumber(count)} rejected: ${reason === "too_old" ? whyTooOld(report) : REJECTIONS[reason]}.`,
  );
  const metrics = `Passed over ${formatCount(report.metrics, "request")} of metrics, which Lastword does not store.`;
  return report.metrics > 0 ? [...rejected, metrics] : rejected;
}

export function describeLift(project: string, fromDays: number): string {
  return `These traces are older than the retention of ${formatCount(fromDays, "day")}, so the project ${project} now keeps everything, including what is sent to it later.`;
}
