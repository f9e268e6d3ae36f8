import { type ReactNode, Suspense } from "react";
import { ChangePanel } from "@/components/changes/change-panel";
import { ChangeStrip, StripNote } from "@/components/changes/change-strip";
import { readPreferences } from "@/components/shell/read-preferences";
import { Section } from "@/components/ui/page-layout";
import type { QueryScope } from "@/db/core/scope";
import { whatChanged } from "@/db/what-changed/changes";
import { namesBadEnding } from "@/lib/changes/find-change";
import type { Change } from "@/lib/changes/types";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import { getRuntime } from "@/server/runtime/runtime";

const LOOKING = "Looking for what changed…";
const QUIET = "No rise stands out from chance in this range.";
const FAILED = "What changed could not be worked out. Reload, or narrow the range.";

interface WhatChangedProps {
  scope: QueryScope;
  /** Needs an outcome, cause or error kind. Of several outcomes, the one that rose most clearly is shown. */
  filter: TraceFilter;
}

/** A failure is said in place: the page around it is still right, and silence would read as "nothing changed". */
async function changeOrNote({ scope, filter }: WhatChangedProps): Promise<Change | string> {
  try {
    return (await whatChanged(scope, filter)) ?? QUIET;
  } catch (error) {
    getRuntime().log.error({ err: error }, "What changed could not be worked out");
    return FAILED;
  }
}

async function Panel(props: WhatChangedProps): Promise<ReactNode> {
  const change = await changeOrNote(props);
  if (typeof change === "string") return <p className="text-muted">{change}</p>;
  return <ChangePanel project={props.scope.project.slug} change={change} />;
}

/** A section of a page. It streams in after the rest. */
export function WhatChanged(props: WhatChangedProps): ReactNode {
  if (!namesBadEnding(props.filter)) return null;
  return (
    <Section id="what-changed" title="What changed">
      <Suspense key={`${filterParams(props.filter)}`} fallback={<p className="text-faint">{LOOKING}</p>}>
        <Panel {...props} />
      </Suspense>
    </Section>
  );
}

async function Strip(props: WhatChangedProps): Promise<ReactNode> {
  const [change, { zone }] = await Promise.all([changeOrNote(props), readPreferences()]);
  if (typeof change === "string") return <StripNote>{change}</StripNote>;
  return <ChangeStrip project={props.scope.project.slug} change={change} zone={zone} now={props.scope.now} />;
}

export function WhatChangedStrip(props: WhatChangedProps): ReactNode {
  if (!namesBadEnding(props.filter)) return null;
  // React holds a navigation back for a boundary that is already on screen, so each request gets a new one.
  return (
    <Suspense key={+props.scope.now} fallback={<StripNote>{LOOKING}</StripNote>}>
      <Strip {...props} />
    </Suspense>
  );
}
