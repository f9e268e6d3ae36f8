import { type ReactNode, Suspense } from "react";
import { RangeControl } from "@/components/causes/controls";
import { TermsNote } from "@/components/causes/filter-note";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { BreakdownTable } from "@/components/overview/breakdown-table";
import { CountLink, type CountScope } from "@/components/overview/count-link";
import { ImpactSection, UsersFigure } from "@/components/overview/impact";
import { NoIncidents, OpenIncidents } from "@/components/overview/incidents";
import { NoCalls } from "@/components/overview/no-calls";
import { OtherMarks } from "@/components/overview/other-marks";
import { RateTiles } from "@/components/overview/rate-tiles";
import { RatesOverTime } from "@/components/overview/rates-over-time";
import { ScopeSelect } from "@/components/overview/scope-select";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { listOpenIncidents } from "@/db/alerts/incidents";
import { listRules } from "@/db/alerts/rules";
import { countUsersOfCalls } from "@/db/counts/users";
import { type OverviewCounts, overviewCounts } from "@/db/overview/overview";
import { latestTraceTime } from "@/db/traces/activity";
import { hasCalls } from "@/db/traces/arrivals";
import { formatCount } from "@/lib/base/format";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { retentionStart } from "@/lib/model/project";
import { countOutcomes, totalOf } from "@/lib/model/rates";
import { breakdown } from "@/lib/overview/breakdown";
import { type Focus, focusOf } from "@/lib/overview/focus";
import { BAD_ENDINGS } from "@/lib/overview/outcomes";
import { rateTiles } from "@/lib/overview/tiles";
import { spendOf } from "@/lib/prices/cost";
import type { RequestScope } from "@/server/access/request-scope";
import { firstRunScreen } from "./first-run-screen";
import { OpenIssues } from "./overview-issues";
import { WhatChanged } from "./what-changed";

const NOBODY = Promise.resolve({ users: 0, anonymous: 0, atLeast: false });

interface PartProps {
  scope: RequestScope;
  place: CountScope;
  focus: Focus;
  counts: OverviewCounts;
}

function Header({ place, focus, counts, children }: PartProps & { children: ReactNode }): ReactNode {
  const { overTime, byOperation, earlier } = counts;
  const { project, filter } = place;
  const calls = totalOf(byOperation);
  const distinct = (values: (string | null)[]): string[] => [...new Set(values)].filter((value) => value !== null);
  const services = distinct([...overTime, ...earlier].map(({ service }) => service));
  const environments = distinct([...byOperation, ...earlier].map(({ environment }) => environment));
  const description = (
    <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
      {calls > 0 && (
        <p>
          How{" "}
          <CountLink {...place} calls={calls} className="font-medium text-ink">
            {formatCount(calls, "model call")}
          </CountLink>{" "}
          ended.
        </p>
      )}
      <UnreportedNote
        {...place}
        calls={calls}
        notReported={countOutcomes(byOperation).not_reported}
        className="text-sm"
      />
      {children}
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

function Rates({ scope, place, counts: { timeline, overTime, byOperation, previous } }: PartProps): ReactNode {
  const listed = previous.window.from >= retentionStart(scope.project, scope.now);
  return (
    <div className="flex flex-col gap-2">
      <RateTiles
        {...place}
        tiles={rateTiles(timeline, overTime, previous.tallies)}
        listedBefore={listed ? previous.window : null}
      />
      <OtherMarks {...place} counts={countOutcomes(byOperation)} />
    </div>
  );
}

function ChartAndImpact({ scope, place, focus, counts }: PartProps): ReactNode {
  const { timeline, overTime, byModel, releases } = counts;
  // Only a bad ending is judged to have reached the user or not.
  const bad = focusOf({ ...focus.picked, outcome: focus.picked.outcome.filter((one) => BAD_ENDINGS.includes(one)) });
  const final = byModel.filter((tally) => bad.matches(tally) && tally.impact === "final");
  const figure = { ...place, focus: bad, calls: totalOf(final) };
  const counting =
    final.length > 0 ? countUsersOfCalls(scope, { ...place.filter, ...bad.filter, impact: ["final"] }) : NOBODY;
  const users = counting.then((affected) => <UsersFigure {...figure} affected={affected} />);
  return (
    <div className="grid gap-x-12 gap-y-8 lg:grid-cols-[minmax(0,1fr)_19rem]">
      <RatesOverTime
        {...place}
        focus={focus}
        counts={countOutcomes(byModel)}
        timeline={timeline}
        tallies={overTime}
        releases={releases}
      />
      <ImpactSection
        {...place}
        focus={bad}
        tallies={byModel}
        users={<Suspense fallback={<UsersFigure {...figure} affected={null} />}>{users}</Suspense>}
      />
    </div>
  );
}

function Breakdowns({ place, focus, counts: { overTime, byModel, byOperation } }: PartProps): ReactNode {
  const table = { ...place, focus };
  const cost = ({ tallies }: { tallies: typeof byModel }): number | null =>
    spendOf(tallies).usd ? spendOf(tallies.filter(focus.matches)).usd : null;
  return (
    <div className="grid gap-x-12 gap-y-6 lg:grid-cols-2">
      <BreakdownTable {...table} by="operation" rows={breakdown(byOperation, ["operation"], focus)} />
      <BreakdownTable {...table} by="model" rows={breakdown(byModel, ["model"], focus)} cost={cost} />
      <BreakdownTable {...table} by="service" rows={breakdown(overTime, ["service"], focus)} />
      <BreakdownTable {...table} by="release" rows={breakdown(overTime, ["service", "release"], focus)} />
    </div>
  );
}

export async function overviewScreen(scope: RequestScope): Promise<ReactNode> {
  const asked = parseFilter(scope.query);
  const place = { project: scope.project.slug, filter: denominatorOf(asked) };
  const [latest, called, incidents, rules, counts] = await Promise.all([
    latestTraceTime(scope),
    hasCalls(scope),
    listOpenIncidents(scope),
    listRules(scope),
    overviewCounts(scope, place.filter),
  ]);
  if (!latest || (!called && incidents.length === 0)) return firstRunScreen(scope);

  const focus = focusOf(asked);
  const parts = { scope, place, focus, counts };
  return (
    <Page width="wide">
      <Header {...parts}>
        {incidents.length === 0 && (
          <NoIncidents project={place.project} watched={rules.some(({ enabled }) => enabled)} />
        )}
      </Header>
      <OpenIncidents project={place.project} incidents={incidents} />
      {counts.overTime.length === 0 ? (
        <NoCalls {...place} latest={latest} now={scope.now} />
      ) : (
        <>
          <Rates {...parts} />
          <ChartAndImpact {...parts} />
          <WhatChanged scope={scope} filter={{ ...place.filter, ...focus.filter }} />
          <OpenIssues scope={scope} filter={asked} />
          <Breakdowns {...parts} />
        </>
      )}
    </Page>
  );
}
