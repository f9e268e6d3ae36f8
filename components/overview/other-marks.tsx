import type { ReactNode } from "react";
import { Fold } from "@/components/ui/fold";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { formatCompact, formatCount } from "@/lib/base/format";
import type { OutcomeCounts } from "@/lib/model/rates";
import { RATED_OUTCOMES } from "@/lib/model/rates";
import { MARKS, OUTCOME_INFO } from "@/lib/outcome/names";
import { CountLink, type CountScope } from "./count-link";

/** The marks that have no tile, where any call has them. */
export function OtherMarks({ counts, ...place }: CountScope & { counts: OutcomeCounts }): ReactNode {
  const seen = MARKS.filter((mark) => counts[mark] > 0 && !RATED_OUTCOMES.includes(mark));
  if (seen.length === 0) return null;
  return (
    <Fold label={formatCount(seen.length, "other outcome")}>
      <div className="flex flex-wrap items-center gap-x-4 text-muted text-xs/6">
        {seen.map((mark) => (
          <CountLink
            key={mark}
            {...place}
            only={{ outcome: [mark] }}
            calls={counts[mark]}
            className="flex items-center gap-1.5"
          >
            <OutcomeIcon outcome={mark} />
            {OUTCOME_INFO[mark].label} <span className="font-medium">{formatCompact(counts[mark])}</span>
          </CountLink>
        ))}
      </div>
    </Fold>
  );
}
