import clsx from "clsx";
import { CircleQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { formatNumber } from "@/lib/base/format";
import { denominatorOf, filterWith, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import { formatShare, type Proportion, shareOf } from "@/lib/stats/proportion";

interface UnreportedNoteProps {
  project: string;
  /** The rate's filter. The link keeps what decides its denominator. */
  filter?: Partial<TraceFilter>;
  /** Among the rate's denominator. */
  unknown: Proportion;
  className?: string;
}

/** Goes beside a rate, and links to the reason. Shows nothing unless enough calls are unreported to matter. */
export function UnreportedNote({ project, filter, unknown, className }: UnreportedNoteProps): ReactNode {
  if (!manyUnreported(shareOf(unknown), 1)) return null;
  return (
    <Link
      href={href("/coverage", project, denominatorOf(filterWith(filter)))}
      title={`${formatNumber(unknown.bad)} of ${formatNumber(unknown.total)}, so rates here may be too low. See why.`}
      className={clsx("text-faint tabular-nums hover:text-ink", className)}
    >
      <CircleQuestionMark className="mr-1 inline align-[-0.2em]" />
      <span className="underline decoration-dotted underline-offset-3">
        {`${formatShare(unknown)} of calls report no outcome`}
      </span>
    </Link>
  );
}
