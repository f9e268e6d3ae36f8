import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatCount, formatNumber } from "@/lib/base/format";
import type { Histogram, HistogramBucket } from "@/lib/model/types";
import { type CallOutcome, drawnAs } from "@/lib/outcome/bits";
import { ENDING_INFO, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { CHIPS, MARKS, OUTCOME_INFO, type Outcome } from "@/lib/outcome/names";

type Unit = Histogram["unit"];

interface Part {
  key: CallOutcome | RunEnding;
  label: string;
  drawnAs: Outcome;
}

const CALL_PARTS: CallOutcome[] = [
  ...CHIPS,
  ...MARKS.filter((mark) => mark !== "not_reported"),
  "not_reported",
  "clean",
];
const RUN_PARTS: RunEnding[] = [...RUN_ENDINGS.filter((ending) => ending !== "answered"), "answered"];

/** From the bottom up. Bad endings lie on the baseline, where small counts can still be compared. */
const PARTS: Record<Unit, Part[]> = {
  call: CALL_PARTS.map((key) => ({
    key,
    label: key === "clean" ? "Ended normally" : OUTCOME_INFO[key].label,
    drawnAs: drawnAs(key),
  })),
  run: RUN_PARTS.map((key) => ({ key, ...ENDING_INFO[key] })),
};

function segments(unit: Unit, { parts }: HistogramBucket): Part[] {
  return PARTS[unit].filter(({ key }) => parts[key]);
}

interface BarsProps {
  unit: Unit;
  buckets: HistogramBucket[];
  peak: number;
  lastUnfinished: boolean;
}

export const Bars = memo(function Bars({ unit, buckets, peak, lastUnfinished }: BarsProps): ReactNode {
  return buckets.map((bucket, index) => (
    <div key={+bucket.start} className="flex h-full min-w-0 flex-1 items-end @2xl:px-px px-[0.5px]">
      <div
        className={clsx(
          "flex w-full flex-col-reverse overflow-hidden rounded-t-[2px]",
          lastUnfinished && index === buckets.length - 1 && "opacity-50",
        )}
        style={{ height: `${(100 * bucket.count) / peak}%`, minHeight: bucket.count > 0 ? 2 : 0 }}
      >
        {segments(unit, bucket).map(({ key, drawnAs }) => (
          <div key={key} className="min-h-px" style={{ flex: bucket.parts[key], background: outcomeColor(drawnAs) }} />
        ))}
      </div>
    </div>
  ));
});

export function BucketCard({
  unit,
  bucket,
  period,
}: {
  unit: Unit;
  bucket: HistogramBucket;
  period: string;
}): ReactNode {
  return (
    <div className="popup flex min-w-48 flex-col gap-1 whitespace-nowrap px-2.5 py-2 text-xs tabular-nums">
      <div className="flex justify-between gap-4 font-medium">
        {period}
        <span>{formatCount(bucket.count, unit)}</span>
      </div>
      {segments(unit, bucket).map(({ key, label, drawnAs }) => (
        <div key={key} className="flex items-center gap-1.5 text-muted">
          <OutcomeIcon outcome={drawnAs} />
          {label}
          <span className="ml-auto pl-4 text-ink">{formatNumber(bucket.parts[key] ?? 0)}</span>
        </div>
      ))}
      <div className="text-faint">Click or drag to zoom</div>
    </div>
  );
}
