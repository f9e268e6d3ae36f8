import { ArrowRight, GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { CountLink } from "@/components/overview/count-link";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { Section } from "@/components/ui/page-layout";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatNumber } from "@/lib/base/format";
import type { SeenValue } from "@/lib/compare/newest";
import { type CompareChoices, compareHref } from "@/lib/compare/request";
import { NO_VALUE } from "@/lib/model/filter";
import { filterLabel } from "@/lib/model/filter-terms";

const MOST_SHOWN = 20;
const HOW_TO_SET: Record<string, string> = {
  release: "Set service.version on the resource to name one.",
  prompt_version: "Set lastword.prompt_version on a span to name one.",
};

interface NewestValuesProps {
  project: string;
  choices: CompareChoices;
  values: SeenValue[];
}

/** What there is to compare, for a page that names no candidate, or one that has no runs. */
export function NewestValues({ project, choices, values }: NewestValuesProps): ReactNode {
  const { by, baseline } = choices;
  if (values.length === 0) {
    return (
      <EmptyState icon={<GitCompareArrows />} title="Nothing to compare in this range">
        No finished run has a value for {filterLabel(by)}. {HOW_TO_SET[by]} A wider range or filter may find some.
      </EmptyState>
    );
  }
  const more = values.length > MOST_SHOWN && ` These are the newest ${MOST_SHOWN} of ${formatNumber(values.length)}.`;
  return (
    <Section title="Choose a candidate" description={<>The newest come first.{more}</>}>
      <Table label="Candidates">
        <thead>
          <tr>
            <th>{filterLabel(by)}</th>
            <th>Service</th>
            <th className="max-sm:hidden">In this range since about</th>
            <th className="numeric">Runs</th>
            <th className="max-sm:hidden">
              <span className="sr-only">Compare</span>
            </th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {values.slice(0, MOST_SHOWN).map(({ value, service, first, runs, filter, hasOther }) => {
            const href = compareHref(project, {
              ...choices,
              candidate: value,
              baseline: baseline === value ? null : baseline,
              filter: { ...choices.filter, service: [service ?? NO_VALUE] },
            });
            return (
              <tr key={JSON.stringify([value, service])}>
                <td className="w-1/2 max-w-0 sm:w-[32%] font-medium">
                  <Link href={href} className="underline-offset-3 hover:underline">
                    <LongName name={value} />
                  </Link>
                </td>
                <td className="w-2/5 max-w-0 text-muted sm:w-1/4">
                  <LongName name={service ?? DASH} />
                </td>
                <td className="text-muted max-sm:hidden">
                  <Timestamp time={first} show="minute" />
                </td>
                <td className="numeric">
                  <CountLink project={project} filter={filter} calls={runs}>
                    {formatNumber(runs)}
                  </CountLink>
                </td>
                <td className="text-right text-faint max-sm:hidden">
                  {hasOther ? (
                    <Link
                      href={href}
                      aria-label={`Compare ${value}${service ? ` of ${service}` : ""}`}
                      className="inline-flex items-center gap-1 font-medium text-accent hover:underline"
                    >
                      Compare
                      <ArrowRight />
                    </Link>
                  ) : (
                    "Its service's only one"
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Section>
  );
}
