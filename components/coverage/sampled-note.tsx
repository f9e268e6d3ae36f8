import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { formatCount, formatNumber } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import type { CountUnit } from "@/lib/model/units";
import type { Counted } from "@/lib/stats/weights";

interface SampledNoteProps {
  project: string;
  filter: TraceFilter;
  unit: CountUnit;
  counted: Counted;
}

/** Says why a page's rates are not its counts divided. Shows nothing unless some were sampled. */
export function SampledNote({ project, filter, unit, counted: { count, weighted } }: SampledNoteProps): ReactNode {
  if (weighted === undefined) return null;
  return (
    <span className="text-muted tabular-nums">
      <Link
        href={href("/coverage", project, filter)}
        className="underline decoration-dotted underline-offset-3 hover:text-ink"
      >
        Sampled
      </Link>
      {`: ${formatNumber(count)} of about ${formatCount(Math.round(weighted), unit)} arrived. ≈ means an estimate.`}
    </span>
  );
}
