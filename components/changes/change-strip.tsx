import { ChevronDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount, formatTime } from "@/lib/base/format";
import { subjectOf } from "@/lib/changes/sentences";
import { formatShare } from "@/lib/stats/proportion";
import { type ChangesProps, CopySummary } from "./change-list";
import { ChangePanel } from "./change-panel";
import { Headline } from "./change-story";

/** Every state has this height, so that the rows below never move when the answer arrives. */
const LINE = "flex h-12 items-center gap-2 px-4 md:h-9";

export function StripNote({ children }: { children: ReactNode }): ReactNode {
  return <p className={`${LINE} border-t text-faint`}>{children}</p>;
}

/** The change in one line, which unfolds into the panel without any script. */
export function ChangeStrip({ project, changes, zone, now }: ChangesProps & { zone: string; now: Date }): ReactNode {
  const [change, ...others] = changes;
  if (!change) return null;
  const { causes, before, during, onset } = change;
  const when = causes.length > 0 ? "" : ` at ${formatTime(onset, zone, now, "minute")}`;
  const more = others.length > 0 ? ` And ${formatCount(others.length, "more rise")}.` : "";
  const rates = `${formatShare(before)} to ${formatShare(during)}`;
  return (
    <section aria-label="What changed">
      <details className="group/change bg-surface">
        <summary className={`${LINE} list-none border-t -outline-offset-2 hover:bg-hover`}>
          <TrendingUp className="text-warning" />
          <span className="hidden font-medium group-open/change:inline">What changed</span>
          <span className="line-clamp-2 min-w-0 group-open/change:hidden md:line-clamp-1">
            <span className="font-medium">
              <Headline change={change} />
              {causes.length > 0 && "."}
            </span>{" "}
            <span className="text-muted">{`${subjectOf(change)} rose from ${rates}${when}.${more}`}</span>
          </span>
          <ChevronDown className="ml-auto text-muted group-open/change:rotate-180" />
        </summary>
        <div className="px-4 pt-2 pb-4 md:max-h-[45dvh] md:overflow-auto">
          <ChangePanel project={project} changes={changes} />
          <div className="mt-2 -ml-2">
            <CopySummary changes={changes} />
          </div>
        </div>
      </details>
    </section>
  );
}
