import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import type { TimeWindow } from "@/lib/base/time";
import type { TraceFilter } from "@/lib/model/filter";
import { unitOf } from "@/lib/model/units";
import { isBlind, type PartlyKnown } from "@/lib/model/unknown";
import type { RateVerdict } from "@/lib/stats/compare";
import { formatShare } from "@/lib/stats/proportion";
import { CountLink, type CountScope } from "./count-link";

export interface TrendScope extends CountScope {
  /** The period before, unless retention has taken some of its traces. */
  listedBefore: TimeWindow | null;
}

interface TrendProps extends TrendScope {
  trend: RateVerdict;
  before: PartlyKnown;
  /** What picks out the bad calls or runs. */
  only: Partial<TraceFilter>;
}

const TRENDS = {
  higher: { icon: <ArrowUp />, words: "up from", className: "font-medium text-danger" },
  lower: { icon: <ArrowDown />, words: "down from", className: "font-medium text-success" },
  same: { icon: null, words: "was", className: "text-faint" },
};

/** A rate against that of the period before. */
export function Trend({ trend, before, only, listedBefore, ...place }: TrendProps): ReactNode {
  if (trend === "too_few") return <span className="text-faint">{`No ${unitOf(only)}s before`}</span>;
  if (isBlind(before)) return <span className="text-faint">Not known before</span>;
  const { icon, words, className } = TRENDS[trend];
  const text = `${words} ${formatShare(before)}`;
  return (
    <span className={clsx("flex items-center gap-0.5 [&>svg]:size-3", className)}>
      {icon}
      {listedBefore ? (
        <CountLink {...place} only={{ ...only, time: listedBefore }} calls={before.bad}>
          {text}
        </CountLink>
      ) : (
        text
      )}
    </span>
  );
}
