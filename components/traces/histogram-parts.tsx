import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatCount, formatNumber } from "@/lib/base/format";
import type { HistogramBucket } from "@/lib/model/types";
import { type CallOutcome, drawnAs } from "@/lib/outcome/bits";
import { CHIPS, MARKS, OUTCOME_INFO } from "@/lib/outcome/names";

/** Bad endings lie on the baseline, where small counts can still be compared. */
const BOTTOM_UP: CallOutcome[] = [
  ...CHIPS,
  ...MARKS.filter((mark) => mark !== "not_reported"),
  "not_reported",
  "clean",
];

function segments({ byOutcome }: HistogramBucket): [CallOutcome, number][] {
  return BOTTOM_UP.flatMap((outcome): [CallOutcome, number][] =>
    byOutcome[outcome] ? [[outcome, byOutcome[outcome]]] : [],
  );
}

interface BarsProps {
  buckets: HistogramBucket[];
  peak: number;
  lastUnfinished: boolean;
}

export const Bars = memo(function Bars({ buckets, peak, lastUnfinished }: BarsProps): ReactNode {
  return buckets.map((bucket, index) => (
    <div key={+bucket.start} className="flex h-full min-w-0 flex-1 items-end @2xl:px-px px-[0.5px]">
      <div
        className={clsx(
          "flex w-full flex-col-reverse overflow-hidden rounded-t-[2px]",
          lastUnfinished && index === buckets.length - 1 && "opacity-50",
        )}
        style={{ height: `${(100 * bucket.calls) / peak}%`, minHeight: bucket.calls > 0 ? 2 : 0 }}
      >
        {segments(bucket).map(([outcome, calls]) => (
          <div key={outcome} className="min-h-px" style={{ flex: calls, background: outcomeColor(drawnAs(outcome)) }} />
        ))}
      </div>
    </div>
  ));
});

export function BucketCard({ bucket, period }: { bucket: HistogramBucket; period: string }): ReactNode {
  return (
    <div className="popup flex min-w-48 flex-col gap-1 whitespace-nowrap px-2.5 py-2 text-xs tabular-nums">
      <div className="flex justify-between gap-4 font-medium">
        {period}
        <span>{formatCount(bucket.calls, "call")}</span>
      </div>
      {segments(bucket).map(([outcome, calls]) => (
        <div key={outcome} className="flex items-center gap-1.5 text-muted">
          <OutcomeIcon outcome={drawnAs(outcome)} />
          {outcome === "clean" ? "Ended normally" : OUTCOME_INFO[outcome].label}
          <span className="ml-auto pl-4 text-ink">{formatNumber(calls)}</span>
        </div>
      ))}
      <div className="text-faint">Click or drag to zoom</div>
    </div>
  );
}
