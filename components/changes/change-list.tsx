import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Timestamp } from "@/components/ui/timestamp";
import { formatDuration } from "@/lib/base/format";
import { causesPhrase, summaryOf } from "@/lib/changes/sentences";
import type { Change } from "@/lib/changes/types";
import { formatShare } from "@/lib/stats/proportion";
import { CallPair } from "./call-pair";
import { type ChangeProps, FixLinks, FurtherFindings, Headline, RiseSentence } from "./change-story";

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
      <div className="flex max-w-xl flex-col gap-3 pt-2 empty:hidden">
        <FurtherFindings project={project} change={change} />
        <CallPair project={project} change={change} />
      </div>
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

/** A line for each rise, which unfolds without any script. */
export function ChangeLines({ project, changes }: ChangesProps): ReactNode {
  if (changes.length === 0) return null;
  return (
    <ul className="divide-y border-t">
      {changes.map((change) => (
        <li key={change.sentence}>
          <Line project={project} change={change} />
        </li>
      ))}
    </ul>
  );
}

export function CopySummary({ changes }: Pick<ChangesProps, "changes">): ReactNode {
  return <CopyButton size="sm" className="-my-1" label="Copy summary" text={summaryOf(changes)} />;
}
