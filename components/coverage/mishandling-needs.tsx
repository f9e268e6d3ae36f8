import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { Link } from "@/components/ui/link";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { formatCount } from "@/lib/base/format";
import { causeHref, tracesHref } from "@/lib/model/links";
import { MISHANDLING_MARKS } from "@/lib/outcome/names";
import { MISHANDLING_NEEDS } from "@/lib/spans/coverage";
import type { CoverageProps } from "./coverage-summary";

export function MishandlingNeeds({ project, filter, report }: CoverageProps): ReactNode {
  return (
    <ul aria-label="What each check needs" className="divide-y rounded-lg border">
      {MISHANDLING_MARKS.map((mark) => (
        <li
          key={mark}
          className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 md:grid-cols-[15rem_minmax(0,1fr)_6.5rem]"
        >
          <span className="flex">
            <OutcomeChip outcome={mark} href={causeHref(project, mark, filter)} />
          </span>
          <span className="text-muted max-md:order-1 max-md:col-span-2">
            Needs <Prose text={MISHANDLING_NEEDS[mark]} />
          </span>
          <span className="text-right text-faint tabular-nums">
            {report.mishandled[mark] > 0 ? (
              <Link href={tracesHref(project, { ...filter, outcome: [mark] })} className="link">
                {formatCount(report.mishandled[mark], "call")}
              </Link>
            ) : (
              "None seen"
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
