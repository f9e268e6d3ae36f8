import { type ReactNode, Suspense } from "react";
import { ChangeList } from "@/components/changes/change-list";
import { ChangePanel } from "@/components/changes/change-panel";
import { ChangeStrip, StripNote } from "@/components/changes/change-strip";
import { readPreferences } from "@/components/shell/read-preferences";
import { Section } from "@/components/ui/page-layout";
import type { QueryScope } from "@/db/core/scope";
import { faultsOf, whatChanged } from "@/db/what-changed/changes";
import { namesBadEnding } from "@/lib/changes/find-change";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import { getRuntime } from "@/server/runtime/runtime";

const LOOKING = "Looking for what changed…";
const QUIET = "No rise stands out from chance in this range.";
const FAILED = "What changed could not be worked out. Reload, or narrow the range.";

interface WhatChangedProps {
  scope: QueryScope;
  /** Needs an outcome, cause, error kind or ending. Of several, the one that rose most clearly is shown. */
  filter: TraceFilter;
}

/** A failure is said in place: the page around it is still right, and silence would read as "nothing changed". */
async function foundOrNote<Found>(search: Promise<Found | null>): Promise<Found | string> {
  try {
    return (await search) ?? QUIET;
  } catch (error) {
    getRuntime().log.error({ err: error }, "What changed could not be worked out");
    return FAILED;
  }
}

async function Panel(props: WhatChangedProps): Promise<ReactNode> {
  const change = await foundOrNote(whatChanged(props.scope, props.filter));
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

interface FaultsProps {
  scope: QueryScope;
  filters: TraceFilter[];
}

async function Faults({ scope, filters }: FaultsProps): Promise<ReactNode> {
  const changes = await foundOrNote(faultsOf(scope, filters).then((found) => (found.length > 0 ? found : null)));
  if (typeof changes === "string") return <p className="text-muted">{changes}</p>;
  return <ChangeList project={scope.project.slug} changes={changes} />;
}

/** The same for calls and runs together, with a few lines for each fault. */
export function WhatChangedList({ scope, filters }: FaultsProps): ReactNode {
  return (
    <Section id="what-changed" title="What changed">
      <Suspense key={filters.map(filterParams).join()} fallback={<p className="text-faint">{LOOKING}</p>}>
        <Faults scope={scope} filters={filters} />
      </Suspense>
    </Section>
  );
}

async function Strip(props: WhatChangedProps): Promise<ReactNode> {
  const [change, { zone }] = await Promise.all([
    foundOrNote(whatChanged(props.scope, props.filter)),
    readPreferences(),
  ]);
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
