import { type ReactNode, Suspense } from "react";
import { type ChangesProps, CopySummary } from "@/components/changes/change-list";
import { ChangePanel } from "@/components/changes/change-panel";
import { RiseSentence } from "@/components/changes/change-story";
import { ChangeStrip, StripNote } from "@/components/changes/change-strip";
import { readPreferences } from "@/components/shell/read-preferences";
import { Section } from "@/components/ui/page-layout";
import type { QueryScope } from "@/db/core/scope";
import { faultsOf } from "@/db/what-changed/changes";
import { byUrgency } from "@/lib/changes/faults";
import { namesBadEnding } from "@/lib/changes/find-change";
import type { Change } from "@/lib/changes/types";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import { getRuntime } from "@/server/runtime/runtime";

export const LOOKING = "Looking for what changed…";
const QUIET = "No rise stands out from chance in this range.";
const FAILED = "What changed could not be worked out. Reload, or narrow the range.";

interface WhatChangedProps {
  scope: QueryScope;
  /** Needs an outcome, cause, error kind or ending. */
  filter: TraceFilter;
}

/** The rises, most urgent first, or what to say in their place. */
export type Found = Change[] | string;

/** Null where the search failed. */
export function risesIn(found: Found): Change[] | null {
  if (found === FAILED) return null;
  return typeof found === "string" ? [] : found;
}

/** A failure is said in place: the page around it is still right, and silence would read as "nothing changed". */
export async function searchChanges(scope: QueryScope, filters: TraceFilter[]): Promise<Found> {
  try {
    const changes = await faultsOf(scope, filters);
    return changes.length > 0 ? byUrgency(changes) : QUIET;
  } catch (error) {
    getRuntime().log.error({ err: error }, "What changed could not be worked out");
    return FAILED;
  }
}

interface SectionProps {
  scope: QueryScope;
  filters: TraceFilter[];
  search: Promise<Found>;
  View: (props: ChangesProps) => ReactNode;
}

async function Rises({ scope, search, View }: SectionProps): Promise<ReactNode> {
  const found = await search;
  if (typeof found === "string") return <p className="text-muted">{found}</p>;
  return <View project={scope.project.slug} changes={found} />;
}

async function Copy({ search }: Pick<SectionProps, "search">): Promise<ReactNode> {
  const found = await search;
  return typeof found !== "string" && <CopySummary changes={found} />;
}

/** A section of a page, which streams in after the rest. */
function WhatChangedList(props: SectionProps): ReactNode {
  const key = props.filters.map(filterParams).join();
  const copy = (
    <Suspense key={key}>
      <Copy search={props.search} />
    </Suspense>
  );
  return (
    <Section id="what-changed" title="What changed" actions={copy}>
      <Suspense key={key} fallback={<p className="text-faint">{LOOKING}</p>}>
        <Rises {...props} />
      </Suspense>
    </Section>
  );
}

/** The rises of one filter, with the evidence of the first unfolded. */
export function WhatChanged({ scope, filter }: WhatChangedProps): ReactNode {
  if (!namesBadEnding(filter)) return null;
  return (
    <WhatChangedList scope={scope} filters={[filter]} search={searchChanges(scope, [filter])} View={ChangePanel} />
  );
}

function Sentences({ project, changes }: ChangesProps): ReactNode {
  return changes.map((change) => (
    <p key={change.sentence} className="wrap-anywhere text-muted">
      <RiseSentence project={project} change={change} alone />
    </p>
  ));
}

/** Only the figures, for a page that gives its own explanation. */
export function RiseFigures({ scope, filter }: WhatChangedProps): ReactNode {
  return (
    <section aria-label="What changed" className="flex flex-col gap-1">
      <Suspense key={`${filterParams(filter)}`} fallback={<p className="text-faint">{LOOKING}</p>}>
        <Rises scope={scope} filters={[filter]} search={searchChanges(scope, [filter])} View={Sentences} />
      </Suspense>
    </section>
  );
}

interface StripProps {
  scope: QueryScope;
  search: Promise<Found>;
}

async function Strip({ scope, search }: StripProps): Promise<ReactNode> {
  const [found, { zone }] = await Promise.all([search, readPreferences()]);
  if (typeof found === "string") return <StripNote>{found}</StripNote>;
  return <ChangeStrip project={scope.project.slug} changes={found} zone={zone} now={scope.now} />;
}

export function WhatChangedStrip(props: StripProps): ReactNode {
  // React holds a navigation back for a boundary that is already on screen, so each request gets a new one.
  return (
    <Suspense key={+props.scope.now} fallback={<StripNote>{LOOKING}</StripNote>}>
      <Strip {...props} />
    </Suspense>
  );
}
