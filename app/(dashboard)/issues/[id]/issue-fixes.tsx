import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { FixSteps } from "@/components/causes/fix-steps";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page-layout";
import { CAUSE_GUIDES } from "@/lib/causes";
import { apiFor } from "@/lib/causes/evidence";
import { valuesAfter } from "@/lib/causes/render-snippet";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "@/lib/server/access";
import type { TraceFilter } from "@/lib/traces/filter";
import { causeHref } from "@/lib/traces/links";

interface IssueFixesProps {
  scope: RequestScope;
  cause: CauseKey;
  filter: TraceFilter;
  /** The most affected first. */
  providers: string[];
}

/** The steps in words. Their code is on the cause's page. */
export function IssueFixes({ scope, cause, filter, providers }: IssueFixesProps): ReactNode {
  const { summary, fixes } = CAUSE_GUIDES[cause];
  const withCode = (
    <ButtonLink size="sm" href={causeHref(scope.project.slug, cause, filter)}>
      Fix steps with code
      <ArrowRight />
    </ButtonLink>
  );
  return (
    <Section title="How to fix it" description={summary} actions={withCode}>
      <FixSteps
        fixes={fixes.map((fix) => ({ ...fix, snippet: undefined }))}
        api={apiFor({ chosen: null, providers })}
        values={valuesAfter(undefined)}
      />
    </Section>
  );
}
