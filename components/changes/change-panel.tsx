import type { ReactNode } from "react";
import { CallPair } from "./call-pair";
import { ChangeLines, type ChangesProps } from "./change-list";
import { FixLinks, FurtherFindings, Headline, RiseSentence } from "./change-story";

/** The first rise with its evidence, and a line for each other. */
export function ChangePanel({ project, changes: [change, ...others] }: ChangesProps): ReactNode {
  if (!change) return null;
  return (
    <div className="@container flex flex-col gap-4">
      <div className="grid items-start gap-x-8 gap-y-4 @3xl:grid-cols-[minmax(0,1fr)_minmax(0,26rem)]">
        <div className="flex min-w-0 max-w-[70ch] flex-col gap-5">
          <div className="wrap-anywhere flex flex-col items-start gap-1.5 text-base">
            <p className="font-semibold text-lg">
              <Headline change={change} />
            </p>
            <p>
              <RiseSentence project={project} change={change} />
            </p>
            <FixLinks project={project} change={change} />
          </div>
          <FurtherFindings project={project} change={change} />
        </div>
        <CallPair project={project} change={change} />
      </div>
      <ChangeLines project={project} changes={others} />
    </div>
  );
}
