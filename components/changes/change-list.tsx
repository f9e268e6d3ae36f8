import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import type { Change } from "@/lib/changes/types";
import { CallPair } from "./call-pair";
import { FixLink, FurtherFindings, firstClaim, RiseSentence } from "./change-story";

/** Several changes in a few lines each. Their evidence unfolds without any script. */
export function ChangeList({ project, changes }: { project: string; changes: Change[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-3 divide-y">
      {changes.map((change) => (
        <li key={change.label} className="wrap-anywhere flex flex-col gap-0.5 not-last:pb-3">
          <p className="font-semibold text-base">{firstClaim(change)}</p>
          <p className="text-muted">
            <RiseSentence project={project} change={change} /> <FixLink project={project} change={change} />
          </p>
          {(change.examples || change.findings.length > 1) && (
            <details className="group/evidence">
              <summary className="flex w-fit list-none items-center gap-1 rounded-sm text-faint text-xs/6 hover:text-ink">
                Evidence
                <ChevronDown className="group-open/evidence:rotate-180" />
              </summary>
              <div className="flex max-w-xl flex-col gap-3 pt-1">
                <FurtherFindings project={project} change={change} />
                <CallPair project={project} change={change} />
              </div>
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}
