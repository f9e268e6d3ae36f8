import type { ReactNode } from "react";
import { CallPair } from "./call-pair";
import { type ChangeProps, FixLink, FurtherFindings, firstClaim, RiseSentence } from "./change-story";

export function ChangePanel({ project, change }: ChangeProps): ReactNode {
  return (
    <div className="@container">
      <div className="grid items-start gap-x-8 gap-y-4 @3xl:grid-cols-[minmax(0,1fr)_minmax(0,26rem)]">
        <div className="flex min-w-0 max-w-[70ch] flex-col gap-5">
          <div className="wrap-anywhere flex flex-col items-start gap-1.5 text-base">
            <p className="font-semibold text-lg">{firstClaim(change)}</p>
            <p>
              <RiseSentence project={project} change={change} />
            </p>
            <FixLink project={project} change={change} />
          </div>
          <FurtherFindings project={project} change={change} />
        </div>
        <CallPair project={project} change={change} />
      </div>
    </div>
  );
}
