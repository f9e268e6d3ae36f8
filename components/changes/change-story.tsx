import { ArrowRight, GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { readPreferences } from "@/components/shell/read-preferences";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { formatNumber, formatTime, shortenHashes } from "@/lib/base/format";
import { causeKeysOf, fixHref } from "@/lib/changes/faults";
import { causesPhrase, doubtsOf, onsetWord, subjectOf, UNEXPLAINED } from "@/lib/changes/sentences";
import type { Change, Comparison, LinkedRate } from "@/lib/changes/types";
import { compareFindingHref } from "@/lib/compare/links";
import { causeLabel } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { formatProportion } from "@/lib/stats/proportion";

export interface ChangeProps {
  project: string;
  change: Change;
}

function RateLink({ project, rate }: { project: string; rate: LinkedRate }): ReactNode {
  return (
    <Link href={tracesHref(project, rate.filter)} className="link whitespace-nowrap tabular-nums">
      {formatProportion(rate)}
    </Link>
  );
}

function Rates({ project, comparison }: { project: string; comparison: Comparison }): ReactNode {
  return (
    <>
      from <RateLink project={project} rate={comparison.before} /> to{" "}
      <RateLink project={project} rate={comparison.during} />
      {comparison.where && ` ${shortenHashes(comparison.where)}`}
    </>
  );
}

function When({ change: { onset, end } }: Pick<ChangeProps, "change">): ReactNode {
  return (
    <>
      <Timestamp time={onset} show="minute" />
      {end && (
        <>
          {" and "}
          <Timestamp time={end} show="minute" />
        </>
      )}
    </>
  );
}

async function Doubts({ change }: Pick<ChangeProps, "change">): Promise<ReactNode> {
  const { zone } = await readPreferences();
  return ` ${doubtsOf(change, (time) => formatTime(time, zone, new Date(), "minute"))}`.trimEnd();
}

/** The figures, below a title that gives the time. */
export function RiseRates({ project, change }: ChangeProps): ReactNode {
  return (
    <>
      {change.causes.length > 1 ? change.label : "It"} rose <Rates project={project} comparison={change} />
      {change.end && (
        <>
          , and was over by <Timestamp time={change.end} show="minute" />
        </>
      )}
      .<Doubts change={change} />
    </>
  );
}

/** The figures, and all else that the headline leaves out. With `alone` there is no headline to give the time. */
export function RiseSentence({ project, change, alone }: ChangeProps & { alone?: boolean }): ReactNode {
  const inHeadline = change.causes.length > 0 && !alone;
  return (
    <>
      {subjectOf(change)} rose <Rates project={project} comparison={change} />
      {!inHeadline && (
        <>
          {change.end ? " between " : " at "}
          <When change={change} />
        </>
      )}
      .{inHeadline && change.findings[0] && ` ${shortenHashes(change.findings[0].claim)}`}
      <Doubts change={change} />
    </>
  );
}

/** The causes of a rise in failures, else what best explains the rise. */
export function Headline({ change }: Pick<ChangeProps, "change">): ReactNode {
  if (change.causes.length === 0) return shortenHashes(change.findings[0]?.claim ?? UNEXPLAINED);
  return (
    <>
      {causesPhrase(change)} {onsetWord(change)} <When change={change} />
    </>
  );
}

/** The best finding that can be compared, if any. */
export function CompareLink({ project, change: { findings } }: ChangeProps): ReactNode {
  for (const { dimension, value, before, during } of findings) {
    const link = compareFindingHref(project, dimension, value, before.filter, during.filter.time);
    if (!link) continue;
    return (
      <Link href={link} className="inline-flex max-w-full items-center gap-1 font-medium text-accent hover:underline">
        <span className="truncate">Compare {shortenHashes(value)}</span>
        <GitCompareArrows />
      </Link>
    );
  }
  return null;
}

export function FixLinks({ project, change }: ChangeProps): ReactNode {
  const { causes } = change;
  return (
    <span className="inline-flex max-w-full flex-wrap gap-x-4">
      {causeKeysOf(change).map((cause, at) => (
        <Link
          key={cause}
          href={fixHref(project, change, cause)}
          className="inline-flex items-center gap-1 font-medium text-accent hover:underline"
        >
          How to fix{causes.length > 1 && `: ${causeLabel(cause)} (${formatNumber(causes[at]?.count)})`}
          <ArrowRight />
        </Link>
      ))}
      <CompareLink project={project} change={change} />
    </span>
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
            {shortenHashes(finding.claim)}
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
