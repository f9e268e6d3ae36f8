import { ChevronDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { formatPercent, formatTime } from "@/lib/base/format";
import { shareOf } from "@/lib/stats/proportion";
import { ChangePanel } from "./change-panel";
import { type ChangeProps, firstClaim } from "./change-story";

/** Every state has this height, so that the rows below never move when the answer arrives. */
const LINE = "flex h-12 items-center gap-2 px-4 md:h-9";

export function StripNote({ children }: { children: ReactNode }): ReactNode {
  return <p className={`${LINE} border-t text-faint`}>{children}</p>;
}

/** The change in one line, which unfolds into the panel without any script. */
export function ChangeStrip({ project, change, zone, now }: ChangeProps & { zone: string; now: Date }): ReactNode {
  const { label, before, during, onset } = change;
  const rates = `${formatPercent(shareOf(before))} to ${formatPercent(shareOf(during))}`;
  return (
    <section aria-label="What changed">
      <details className="group/change bg-surface">
        <summary className={`${LINE} list-none border-t -outline-offset-2 hover:bg-hover`}>
          <TrendingUp className="text-warning" />
          <span className="hidden font-medium group-open/change:inline">What changed</span>
          <span className="line-clamp-2 min-w-0 group-open/change:hidden md:line-clamp-1">
            <span className="font-medium">{firstClaim(change)}</span>{" "}
            <span className="text-muted">{`${label} rose from ${rates} at ${formatTime(onset, zone, now, "minute")}.`}</span>
          </span>
          <ChevronDown className="ml-auto text-muted group-open/change:rotate-180" />
        </summary>
        <div className="px-4 pt-2 pb-4 md:max-h-[45dvh] md:overflow-auto">
          <ChangePanel project={project} change={change} />
        </div>
      </details>
    </section>
  );
}
