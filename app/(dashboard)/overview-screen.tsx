import { type ReactNode, Suspense } from "react";
import { RangeControl } from "@/components/causes/controls";
import { TermsNote } from "@/components/causes/filter-note";
import { SampledNote } from "@/components/coverage/sampled-note";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { BreakdownTable } from "@/components/overview/breakdown-table";
import { CountLink, type CountScope } from "@/components/overview/count-link";
import { ImpactSection, UsersFigure } from "@/components/overview/impact";
import { NoIncidents, OpenIncidents } from "@/components/overview/incidents";
import { NoCalls } from "@/components/overview/no-calls";
import { OtherMarks } from "@/components/overview/other-marks";
import { RateTiles } from "@/components/overview/rate-tiles";
import { RatesOverTime } from "@/components/overview/rates-over-time";
import { RunAnswer } from "@/components/overview/run-answer";
import { ScopeSelect } from "@/components/overview/scope-select";
import type { TrendScope } from "@/components/overview/trend";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { listOpenIncidents } from "@/db/alerts/incidents";
import { listRules } from "@/db/alerts/rules";
import { countUsersOfCalls } from "@/db/counts/users";
import { type OverviewCounts, type OverviewTallies, overviewCounts, overviewTallies } from "@/db/overview/overview";
import { countRunning } from "@/db/overview/running";
import { latestTraceTime } from "@/db/traces/activity";
import { hasCalls } from "@/db/traces/arrivals";
import { formatCount } from "@/lib/base/format";
import { namesBadEnding } from "@/lib/changes/find-change";
import { denominatorOf, filterParams, filterWith, parseFilter, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { retentionStart } from "@/lib/model/project";
import { countOutcomes, totalOf } from "@/lib/model/rates";
import { populationOf, unitOf } from "@/lib/model/units";
import { isBlind, unknownAmong } from "@/lib/model/unknown";
import { answerOf } from "@/lib/overview/answer";
import { breakdown } from "@/lib/overview/breakdown";
import { type Focus, focusOf, reachedFocus, shareIn } from "@/lib/overview/focus";
import { rateTiles } from "@/lib/overview/tiles";
import { isAbout } from "@/lib/overview/verdict";
import { type Spend, spendOf } from "@/lib/prices/cost";
import { sumCounted } from "@/lib/stats/weights";
import type { RequestScope } from "@/server/access/request-scope";
import { firstRunScreen } from "./first-run-screen";
import { OwnBreakdown } from "./overview-dimensions";
import { findUrgentIssues, OpenIssues } from "./overview-issues";
import { OverviewVerdict } from "./overview-verdict";
import { type Found, searchChanges } from "./what-changed";

const NOBODY = Promise.resolve({ users: 0, anonymous: 0, atLeast: false });

interface PartProps {
  scope: RequestScope;
  /** Without any filter on how things ended. */
  place: CountScope;
  focus: Focus;
  counts: OverviewCounts;
  /** Of the focus's unit. */
  tallies: OverviewTallies;
}

/** All the calls or runs that those in focus are a share of. */
function populationIn({ place, focus }: PartProps): CountScope {
  return { ...place, filter: populationOf({ ...place.filter, ...focus.filter }) };
}

function trendScope({ scope, place, counts: { previous } }: PartProps): TrendScope {
  const listed = previous.window.from >= retentionStart(scope.project, scope.now);
  return { ...place, listedBefore: listed ? previous.window : null };
}

function Header({
  place,
  focus,
  counts: { earlier },
  tallies,
  children,
}: PartProps & { children: ReactNode }): ReactNode {
  const { byRelease, byOperation } = tallies;
  const { project, filter } = place;
  const distinct = (values: (string | null)[]): string[] => [...new Set(values)].filter((value) => value !== null);
  const services = distinct([...byRelease, ...earlier].map(({ service }) => service));
  const environments = distinct([...byOperation, ...earlier].map(({ environment }) => environment));
  const description = (
    <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
      {children}
      <SampledNote {...place} unit={focus.unit} counted={sumCounted(byOperation)} />
      <TermsNote
        filter={{ ...filter, ...focus.picked, outcome: [] }}
        clearHref={href("/", project, { time: filter.time, outcome: focus.picked.outcome })}
      />
    </div>
  );
  const actions = (
    <>
      <ScopeSelect name="service" chosen={filter.service} values={services} />
      <ScopeSelect name="environment" chosen={filter.environment} values={environments} />
      <RangeControl time={filter.time} />
    </>
  );
  return <PageHeader title="Overview" description={description} actions={actions} />;
}

interface RiseSearch {
  filters: TraceFilter[];
  /** What the reader narrowed it to. */
  only: string | null;
  search: Promise<Found>;
}

/** The reader's choice where that is something bad, and else all that is. */
function watchedWith(focus: Focus): { watched: Focus[]; only: string | null } {
  const isPicked = Object.values(focus.picked).flat().length > 0 && namesBadEnding(filterWith(focus.filter));
  if (isPicked) return { watched: [focus], only: focus.label };
  return { watched: [...(focus.unit === "call" ? [focusOf({})] : []), focusOf({}, "run")], only: null };
}

/** One search serves the verdict and the order of the issues. */
function searchRises(scope: RequestScope, place: CountScope, focus: Focus): RiseSearch {
  const { watched, only } = watchedWith(focus);
  const filters = watched.map(({ filter }) => ({ ...place.filter, ...filter }));
  return { filters, only, search: searchChanges(scope, filters) };
}

function Rates(parts: PartProps): ReactNode {
  const {
    place,
    counts: {
      timeline,
      calls: { overTime, byOperation },
      previous,
    },
  } = parts;
  const [calls, outcomes] = [totalOf(byOperation), countOutcomes(byOperation)];
  if (calls === 0) return <p className="text-muted">No model call was traced here, so there are no rates of calls.</p>;
  const title = (
    <>
      How{" "}
      <CountLink {...place} calls={calls}>
        {formatCount(calls, "model call")}
      </CountLink>{" "}
      ended
    </>
  );
  return (
    <Section title={title} actions={<UnreportedNote {...place} unknown={unknownAmong(byOperation)} />}>
      <RateTiles {...trendScope(parts)} tiles={rateTiles(timeline, overTime, previous.calls)} />
      <OtherMarks {...place} counts={outcomes} />
    </Section>
  );
}

function ChartAndImpact(parts: PartProps): ReactNode {
  const { scope, focus, counts, tallies } = parts;
  const place = populationIn(parts);
  const bad = reachedFocus(focus);
  const share = bad && shareIn(bad, counts.runs);
  const reached = { filter: bad?.filter ?? null, runs: share?.bad ?? 0, isBlind: share !== null && isBlind(share) };
  const counting = reached.runs > 0 ? countUsersOfCalls(scope, { ...place.filter, ...reached.filter }) : NOBODY;
  const users = counting.then((affected) => <UsersFigure {...place} reached={reached} affected={affected} />);
  return (
    <div className="grid gap-x-12 gap-y-8 lg:grid-cols-[minmax(0,1fr)_19rem]">
      <RatesOverTime
        {...place}
        focus={focus}
        hasBoth={counts.runs.length > 0 && counts.calls.overTime.length > 0}
        timeline={counts.timeline}
        tallies={tallies.overTime}
        releases={counts.releases}
      />
      <ImpactSection
        {...place}
        focus={focus}
        reached={reached}
        tallies={tallies.byModel}
        users={<Suspense fallback={<UsersFigure {...place} reached={reached} affected={null} />}>{users}</Suspense>}
      />
    </div>
  );
}

function Breakdowns(parts: PartProps): ReactNode {
  const {
    focus,
    tallies: { byRelease, byModel, byOperation },
  } = parts;
  const table = { ...populationIn(parts), focus };
  const cost = ({ tallies }: { tallies: typeof byModel }): Spend | null =>
    spendOf(tallies).usd ? spendOf(tallies.filter(focus.matches)) : null;
  return (
    <div className="grid gap-x-12 gap-y-6 lg:grid-cols-2">
      <BreakdownTable {...table} by="operation" rows={breakdown(byOperation, ["operation"], focus)} />
      <BreakdownTable {...table} by="model" rows={breakdown(byModel, ["model"], focus)} cost={cost} />
      <BreakdownTable {...table} by="service" rows={breakdown(byRelease, ["service"], focus)} />
      <BreakdownTable {...table} by="release" rows={breakdown(byRelease, ["service", "release"], focus)} />
      {parts.scope.project.dimensions.map((dimension) => (
        <Suspense key={dimension.key}>
          <OwnBreakdown {...table} scope={parts.scope} dimension={dimension} />
        </Suspense>
      ))}
    </div>
  );
}

export async function overviewScreen(scope: RequestScope): Promise<ReactNode> {
  const asked = parseFilter(scope.query);
  const place = { project: scope.project.slug, filter: denominatorOf(asked) };
  // It takes longest, and on another thread, so it begins before the counts show whether it is the one needed.
  const likelyRises = searchRises(scope, place, focusOf(asked));
  const [latest, called, incidents, rules, counts, running] = await Promise.all([
    latestTraceTime(scope),
    hasCalls(scope),
    listOpenIncidents(scope),
    listRules(scope),
    overviewCounts(scope, place.filter),
    countRunning(scope, place.filter),
  ]);
  if (!latest || (!called && running.count === 0 && incidents.length === 0)) return firstRunScreen(scope);

  const [hasRuns, hasRates] = [counts.runs.length > 0, counts.calls.overTime.length > 0];
  // Some senders trace their agents and not their model calls.
  const focus = focusOf(asked, hasRates ? unitOf(asked) : "run");
  const tallies =
    focus.unit === "run" ? await overviewTallies(scope, place.filter, counts.timeline, "run") : counts.calls;
  const parts = { scope, place, focus, counts, tallies };
  const { filters, ...rises } = focus.unit === unitOf(asked) ? likelyRises : searchRises(scope, place, focus);
  const issues = findUrgentIssues(scope, asked, rises.search);
  const isWatched = rules.some(({ enabled }) => enabled);
  return (
    <Page width="wide">
      <Header {...parts}>
        {incidents.length === 0 ? (
          <NoIncidents project={place.project} watched={isWatched} />
        ) : (
          <OpenIncidents {...place} incidents={incidents} />
        )}
      </Header>
      {!hasRates && !hasRuns && running.count === 0 ? (
        <NoCalls {...place} latest={latest} now={scope.now} />
      ) : (
        <>
          <div className="-mt-2 grid gap-x-12 gap-y-6 xl:grid-cols-[minmax(0,1fr)_24rem]">
            <OverviewVerdict
              key={filters.map(filterParams).join()}
              {...place}
              {...rises}
              {...{ counts, issues, isWatched }}
              incidents={incidents.filter((incident) => isAbout(place.filter, incident))}
              now={scope.now}
            />
            <RunAnswer {...trendScope(parts)} answer={answerOf(counts.runs, counts.previous.runs)} running={running} />
          </div>
          <Rates {...parts} />
          {tallies.overTime.length > 0 && <ChartAndImpact {...parts} />}
          <OpenIssues scope={scope} filter={asked} urgent={issues} />
          {tallies.overTime.length > 0 && <Breakdowns {...parts} />}
        </>
      )}
    </Page>
  );
}
