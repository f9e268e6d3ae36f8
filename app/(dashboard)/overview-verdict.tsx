import { type ReactNode, Suspense } from "react";
import { ChangeLines, CopySummary } from "@/components/changes/change-list";
import type { CountScope } from "@/components/overview/count-link";
import {
  CARD,
  IncidentCard,
  IssueCard,
  NextStepCard,
  RiseCard,
  UnknownCard,
} from "@/components/overview/verdict-cards";
import { VerdictFrame } from "@/components/overview/verdict-frame";
import { Fold } from "@/components/ui/fold";
import type { OverviewCounts } from "@/db/overview/overview";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { formatCount } from "@/lib/base/format";
import { MINUTE_MS } from "@/lib/base/time";
import type { Change } from "@/lib/changes/types";
import { countEndings, shareOfRuns } from "@/lib/model/runs";
import { resolveTime } from "@/lib/model/time-range";
import { isMostlyUnknown, UNKNOWN_ENDINGS, unknownAmong } from "@/lib/model/unknown";
import { focusOf, shareIn } from "@/lib/overview/focus";
import { type Standing, verdictOf } from "@/lib/overview/verdict";
import { shareOf } from "@/lib/stats/proportion";
import type { UrgentIssues } from "./overview-issues";
import { type Found, LOOKING, risesIn } from "./what-changed";

const MOST_CARDS = 2;
const STILL_PRESENT_MS = 5 * MINUTE_MS;

interface VerdictProps extends CountScope {
  now: Date;
  counts: OverviewCounts;
  search: Promise<Found>;
  /** What the search was narrowed to. */
  only: string | null;
  issues: Promise<UrgentIssues>;
  incidents: Incident[];
  isWatched: boolean;
}

function Evidence({ project, changes, shown }: { project: string; changes: Change[]; shown: number }): ReactNode {
  const rest = changes.slice(shown);
  const more = formatCount(rest.length, rest.every(({ end }) => end) ? "earlier rise" : "more rise");
  return (
    <>
      <Fold label={rest.length === 0 ? "Evidence" : shown > 0 ? `Evidence, and ${more}` : more}>
        <div className="pt-2">
          <ChangeLines project={project} changes={changes} />
        </div>
      </Fold>
      <div className="absolute top-0.5 right-0 flex">
        <CopySummary changes={changes} />
      </div>
    </>
  );
}

async function Answered({
  now,
  counts,
  search,
  only,
  incidents,
  isWatched,
  ...props
}: VerdictProps): Promise<ReactNode> {
  const place = { project: props.project, filter: props.filter };
  const changes = risesIn(await search);
  const [going, over] = [changes?.filter(({ end }) => !end) ?? [], changes?.filter(({ end }) => end) ?? []];
  // A rise is the answer, and does not wait for the issues.
  const { issues, total } = going.length > 0 ? { issues: [], total: 0 } : await props.issues;
  const isPast = +now - +resolveTime(place.filter.time, now).to > STILL_PRESENT_MS;
  const [ofRuns, ofCalls] = [
    shareOfRuns(countEndings(counts.runs), UNKNOWN_ENDINGS),
    unknownAmong(counts.calls.overTime),
  ];
  const gap =
    shareOf(ofCalls) > shareOf(ofRuns)
      ? ({ unit: "call", share: ofCalls } as const)
      : ({ unit: "run", share: ofRuns } as const);
  let unknown: Standing["unknown"] = gap.share.bad > 0 ? "some" : "none";
  if (isMostlyUnknown(shareOf(gap.share), 1)) unknown = "most";
  const verdict = verdictOf({
    ...{ only, isPast, unknown },
    rises: changes && { going: going.length, over: over.length },
    incidents: incidents.length,
    issues: total,
    runs: ofRuns.total,
    badRuns: shareIn(focusOf({}, "run"), counts.runs).bad,
    badCalls: shareIn(focusOf({}), counts.calls.overTime).bad,
  });

  const rise = (change: Change): ReactNode => (
    <RiseCard key={change.sentence} project={place.project} change={change} />
  );
  const gapCard = <UnknownCard key="unknown" {...place} {...gap} />;
  // An incident would most often tell a rise again, and the heading of the page names it.
  const untold = going.length > 0 || isPast ? [] : incidents;
  const urgent = [
    ...going.map(rise),
    ...untold.map((incident) => <IncidentCard key={incident.id} project={place.project} incident={incident} />),
    ...(unknown === "most" ? [gapCard] : []),
    ...issues.slice(0, 1).map((issue) => <IssueCard key={issue.id} {...place} issue={issue} />),
  ].slice(0, MOST_CARDS);
  const past = going.length > 0 ? [] : over.slice(0, MOST_CARDS - urgent.length);
  const cards = [...urgent, ...past.map(rise), ...(unknown === "some" && going.length === 0 ? [gapCard] : [])];
  const shown = Math.min(going.length, MOST_CARDS) + past.length;
  return (
    <VerdictFrame
      {...verdict}
      footer={changes?.[0] && <Evidence project={place.project} changes={changes} shown={shown} />}
    >
      {cards.length > 0 ? cards.slice(0, MOST_CARDS) : <NextStepCard {...place} isWatched={isWatched} />}
    </VerdictFrame>
  );
}

/** Is anything wrong, since when, why, and what to do. It streams in after the rest. */
export function OverviewVerdict(props: VerdictProps): ReactNode {
  const looking = (
    <VerdictFrame tone="neutral" headline={LOOKING}>
      <li className={CARD} />
    </VerdictFrame>
  );
  return (
    <section id="what-changed" aria-label="What changed" className="min-w-0 scroll-mt-16">
      <Suspense fallback={looking}>
        <Answered {...props} />
      </Suspense>
    </section>
  );
}
