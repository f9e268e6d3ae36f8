import type { ReactNode } from "react";
import { RangeControl } from "@/components/causes/controls";
import { TermsNote } from "@/components/causes/filter-note";
import { CompareControls } from "@/components/compare/controls";
import { NewestValues } from "@/components/compare/newest-values";
import { SIDES } from "@/components/compare/rate-table";
import { Endings, Examples, exampleRuns, PerRun, Routes } from "@/components/compare/sections";
import { VerdictPanel } from "@/components/compare/verdict-panel";
import { CodeBlock } from "@/components/ui/code-block";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { compareRuns, tallyRuns } from "@/db/compare/compare-runs";
import { listTraces } from "@/db/traces/trace-list";
import { checkCommandLine } from "@/lib/compare/command";
import { newestValues } from "@/lib/compare/newest";
import {
  COMPARED_DIMENSIONS,
  type CompareChoices,
  compareHref,
  parseCompareChoices,
  unbiased,
} from "@/lib/compare/request";
import type { Comparison, Side } from "@/lib/compare/types";
import { filterWith } from "@/lib/model/filter";
import { ownNames } from "@/lib/model/own-dimensions";
import { bucketMsFor, resolveTime } from "@/lib/model/time-range";
import type { TraceRow } from "@/lib/model/types";
import type { RequestScope } from "@/server/access/request-scope";
import { getRuntime } from "@/server/runtime/runtime";
import { filterSuggestions } from "../filter-suggestions";

const EXAMPLES = 5;
const MOST_OFFERED = 50;
const MOST_BUCKETS = 96;

async function examplesOf(scope: RequestScope, side: Side): Promise<TraceRow[]> {
  const { filter, count } = exampleRuns(side);
  return count > 0 ? (await listTraces(scope, filter, { limit: EXAMPLES })).traces : [];
}

async function figuresOf(scope: RequestScope, comparison: Comparison): Promise<ReactNode> {
  const traces = await Promise.all(SIDES.map((name) => examplesOf(scope, comparison[name])));
  const props = { project: scope.project.slug, comparison };
  return (
    <>
      <Endings {...props} />
      <Routes {...props} />
      <div className="grid gap-x-12 gap-y-8 lg:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]">
        <PerRun {...props} />
        <Examples {...props} traces={traces} />
      </div>
    </>
  );
}

function Command({ scope, choices }: { scope: RequestScope; choices: CompareChoices }): ReactNode {
  const token = scope.caller.kind !== "local" && " It needs an API token in LASTWORD_TOKEN.";
  const description = <>Exits with 0 for pass, 1 for fail and 2 for wait.{token}</>;
  return (
    <Section title="Ask from a pipeline" description={description}>
      <CodeBlock
        language="bash"
        code={checkCommandLine(getRuntime().settings.publicUrl, scope.project.slug, choices)}
      />
    </Section>
  );
}

export async function compareScreen(scope: RequestScope): Promise<ReactNode> {
  const asked = parseCompareChoices(scope.query);
  const { by, candidate, baseline } = asked;
  const [project, filter] = [scope.project.slug, unbiased(asked)];
  const choices = { ...asked, filter };
  const [comparison, tallies, suggestions] = await Promise.all([
    candidate ? compareRuns(scope, { ...asked, candidate }) : null,
    tallyRuns(scope, by, filter, bucketMsFor(resolveTime(filter.time, scope.now), MOST_BUCKETS)),
    filterSuggestions(scope),
  ]);
  const newest = newestValues(tallies, by, filter);
  const offered = [...newest.slice(0, MOST_OFFERED), ...(comparison?.values ?? [])].map(({ value }) => value);
  const unfiltered = compareHref(project, { ...choices, filter: filterWith({ time: filter.time }) });
  return (
    <Page>
      <div className="flex flex-col gap-4">
        <PageHeader
          title="Compare"
          description="Do the candidate's runs end badly more often than the baseline's?"
          actions={<RangeControl time={filter.time} />}
        />
        <CompareControls
          {...{ project, choices, suggestions }}
          dimensions={[...COMPARED_DIMENSIONS, ...ownNames(scope.project)]}
          values={offered}
          usual={baseline ? null : (comparison?.baseline.value ?? null)}
        />
        <TermsNote filter={filter} clearHref={unfiltered} />
        {comparison && <VerdictPanel comparison={comparison} />}
      </div>
      {comparison?.candidate.runs ? (
        await figuresOf(scope, comparison)
      ) : (
        <NewestValues project={project} choices={choices} values={newest} />
      )}
      {comparison && <Command scope={scope} choices={choices} />}
    </Page>
  );
}
