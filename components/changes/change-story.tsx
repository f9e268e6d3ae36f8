import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { formatRate } from "@/lib/base/format";
import type { Change, Comparison, LinkedRate } from "@/lib/changes/types";
import { soleCause } from "@/lib/model/filter-terms";
import { causeHref, tracesHref } from "@/lib/model/links";
import { callsBehind } from "@/lib/model/units";

export interface ChangeProps {
  project: string;
  change: Change;
}

function RateLink({ project, rate }: { project: string; rate: LinkedRate }): ReactNode {
  return (
    <Link href={tracesHref(project, rate.filter)} className="link whitespace-nowrap tabular-nums">
      {formatRate(rate.bad, rate.total)}
    </Link>
  );
}

function Rates({ project, comparison }: { project: string; comparison: Comparison }): ReactNode {
  return (
    <>
      from <RateLink project={project} rate={comparison.before} /> to{" "}
      <RateLink project={project} rate={comparison.during} />
      {comparison.where && ` ${comparison.where}`}
    </>
  );
}

export function RiseSentence({ project, change }: ChangeProps): ReactNode {
  const { label, onset, end } = change;
  return (
    <>
      {label} rose <Rates project={project} comparison={change} /> {end ? "between" : "at"}{" "}
      <Timestamp time={onset} show="minute" />
      {end && (
        <>
          {" and "}
          <Timestamp time={end} show="minute" />
        </>
      )}
      .
    </>
  );
}

export function firstClaim({ findings }: Change): string {
  return findings[0]?.claim ?? "No release, model, prompt version, limit, input size or user stands out.";
}

export function FixLink({ project, change: { during } }: ChangeProps): ReactNode {
  const cause = soleCause(during.filter);
  if (!cause) return null;
  return (
    <Link
      href={causeHref(project, cause, callsBehind(during.filter))}
      className="inline-flex items-center gap-1 whitespace-nowrap font-medium text-accent hover:underline"
    >
      How to fix
      <ArrowRight />
    </Link>
  );
}

export function FurtherFindings({ project, change: { findings, before, during } }: ChangeProps): ReactNode {
  if (findings.length < 2) return null;
  const repeatsFirst = (finding: Comparison): boolean =>
    finding.before.total === before.total && finding.during.total === during.total;
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <h3 className="font-medium text-faint text-xs">Also</h3>
      <ul className="flex flex-col gap-1">
        {findings.slice(1).map((finding) => (
          <li key={`${finding.dimension} ${finding.value}`} className="wrap-anywhere">
            {finding.claim}
            {!repeatsFirst(finding) && (
              <span className="block text-muted">
                The rate went <Rates project={project} comparison={finding} />.
              </span>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
