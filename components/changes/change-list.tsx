import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatDuration } from "@/lib/base/format";
import { causesPhrase, summaryOf } from "@/lib/changes/sentences";
import type { Change } from "@/lib/changes/types";
import { formatShare } from "@/lib/stats/proportion";
import { CallPair } from "./call-pair";
import { type ChangeProps, FixLinks, FurtherFindings, Headline, RiseSentence } from "./change-story";

const [MOST_IN_FULL, MOST_SHOWN] = [2, 4];
const FOLD = "flex w-fit list-none items-center gap-1 rounded-sm text-faint text-xs/6 hover:text-ink";

export interface ChangesProps {
  project: string;
  /** The most urgent first. */
  changes: Change[];
}

function Story({ project, change }: ChangeProps): ReactNode {
  return (
    <>
      <p className="font-semibold text-base">
        <Headline change={change} />
      </p>
      <p className="text-muted">
        <RiseSentence project={project} change={change} /> <FixLinks project={project} change={change} />
      </p>
      {(change.examples || change.findings.length > 1) && (
        <details className="group/evidence">
          <summary className={FOLD}>
            Evidence
            <ChevronDown className="group-open/evidence:rotate-180" />
          </summary>
          <div className="flex max-w-xl flex-col gap-3 pt-1">
            <FurtherFindings project={project} change={change} />
            <CallPair project={project} change={change} />
          </div>
        </details>
      )}
    </>
  );
}

function Line({ project, change }: ChangeProps): ReactNode {
  const { label, where, during, onset, end } = change;
  return (
    <details className="group/rise">
      <summary className="flex h-8 list-none items-center gap-3 rounded-sm text-muted hover:text-ink">
        <span className="min-w-0 flex-1 truncate">
          <span className="font-medium text-ink">{causesPhrase(change) || label}</span> at {formatShare(during)} {where}
        </span>
        <span className="whitespace-nowrap">
          <Timestamp time={onset} show="minute" />
          {end ? `, for ${formatDuration(+end - +onset)}` : ", not over"}
        </span>
        <ChevronDown className="group-open/rise:rotate-180" />
      </summary>
      <div className="wrap-anywhere flex flex-col gap-0.5 pb-2">
        <Story project={project} change={change} />
      </div>
    </details>
  );
}

/** A line for each rise, which unfolds without any script. Those past `shown` wait behind one more. */
export function ChangeLines({ project, changes, shown }: ChangesProps & { shown: number }): ReactNode {
  if (changes.length === 0) return null;
  const lines = (some: Change[]): ReactNode => (
    <ul className="divide-y border-t">
      {some.map((change) => (
        <li key={change.sentence}>
          <Line project={project} change={change} />
        </li>
      ))}
    </ul>
  );
  if (changes.length <= shown + 1) return lines(changes);
  return (
    <div>
      {lines(changes.slice(0, shown))}
      <details className="group/more">
        <summary className={FOLD}>
          {formatCount(changes.length - shown, "more rise")}
          <ChevronDown className="group-open/more:rotate-180" />
        </summary>
        {lines(changes.slice(shown))}
      </details>
    </div>
  );
}

export function CopySummary({ changes }: Pick<ChangesProps, "changes">): ReactNode {
  return <CopyButton size="sm" className="-my-1" label="Copy summary" text={summaryOf(changes)} />;
}

/** The first rises that go on in a few lines each, and the others in one. */
export function ChangeList({ project, changes }: ChangesProps): ReactNode {
  const inFull = changes.filter(({ end }, at) => at === 0 || (!end && at < MOST_IN_FULL));
  return (
    <div>
      <ul className="flex flex-col gap-2 divide-y">
        {inFull.map((change) => (
          <li key={change.sentence} className="wrap-anywhere flex flex-col gap-0.5 pb-2">
            <Story project={project} change={change} />
          </li>
        ))}
      </ul>
      <ChangeLines project={project} changes={changes.slice(inFull.length)} shown={MOST_SHOWN - inFull.length} />
    </div>
  );
}
