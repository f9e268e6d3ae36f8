import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { FitPanel } from "@/components/causes/fit-panel";
import { FixSteps } from "@/components/causes/fix-steps";
import { LanguageProvider } from "@/components/causes/language";
import { readPreferences } from "@/components/shell/read-preferences";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page-layout";
import { CAUSE_GUIDES } from "@/lib/causes";
import { fittedFirst, valuesFor } from "@/lib/causes/fit/fitted-cause";
import { stackFor } from "@/lib/causes/stack";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { causeHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "@/server/access/request-scope";
import { loadFit } from "@/server/causes/load-fit";
import { seenStack } from "@/server/causes/seen-stack";

interface IssueFixesProps {
  scope: RequestScope;
  cause: CauseKey;
  filter: TraceFilter;
}

const STEPS_SHOWN = 3;

/** What the issue's calls say, and the first steps in words. The rest, and their code, are on the cause's page. */
export async function IssueFixes({ scope, cause, filter }: IssueFixesProps): Promise<ReactNode> {
  const project = scope.project.slug;
  const { summary, fixes } = CAUSE_GUIDES[cause];
  const fitted = await loadFit(scope, cause, filter);
  const stack = stackFor(await readPreferences(), await seenStack(scope, filter, fitted), fitted?.runs?.framework);
  const shown = (fitted?.fit ? fittedFirst(fixes, fitted.fit) : fixes).filter(
    ({ id }, index) => index < STEPS_SHOWN || fitted?.fit?.diagnoses.some(({ fix }) => fix === id),
  );
  const allSteps = (
    <ButtonLink size="sm" href={causeHref(project, cause, filter)}>
      All steps, with code
      <ArrowRight />
    </ButtonLink>
  );
  return (
    <Section title="How to fix it" description={summary} actions={allSteps}>
      {fitted && (
        <LanguageProvider initial={stack.language}>
          <FitPanel {...fitted} {...{ project, cause, stack }} filter={denominatorOf(filter)} ofTrace={false} />
        </LanguageProvider>
      )}
      <FixSteps
        fixes={shown}
        withCode={false}
        fitting={fitted?.fit?.diagnoses[0].fix}
        stack={stack}
        values={valuesFor(fitted, stack)}
      />
    </Section>
  );
}
