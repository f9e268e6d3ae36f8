import type { ReactNode } from "react";
import { EndingBadge, EndingIcon } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { Section } from "@/components/ui/page-layout";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";
import { perRunRows, routeLabel } from "@/lib/compare/figures";
import type { Side } from "@/lib/compare/types";
import { NO_VALUE } from "@/lib/model/filter";
import { traceHref, tracesHref } from "@/lib/model/links";
import type { TraceRow } from "@/lib/model/types";
import { ENDING_INFO } from "@/lib/outcome/endings";
import { traceTitle } from "@/lib/traces/title";
import { type ComparisonProps, type RateRow, RateTable, SIDES, SideLabel } from "./rate-table";

function Caption({ children }: { children: string }): ReactNode {
  return <span className="text-faint text-xs/5.5">{children}</span>;
}

export function Endings(props: ComparisonProps): ReactNode {
  const { candidate, baseline } = props.comparison;
  const label = <span className="font-medium">Ended badly</span>;
  const rows: RateRow[] = [{ key: "bad", label, candidate: candidate.bad, baseline: baseline.bad, isBad: true }];
  for (const own of candidate.endings) {
    const { ending } = own;
    const other = baseline.endings.find((rate) => rate.ending === ending);
    const name = (
      <span className="flex items-center gap-1.5">
        <EndingIcon ending={ending} />
        <span className="whitespace-normal">{ENDING_INFO[ending].label}</span>
      </span>
    );
    if (other)
      rows.push({ key: ending, label: name, candidate: own, baseline: other, isUnplotted: ending === "answered" });
  }
  rows.sort((one, other) => Number(one.isUnplotted ?? false) - Number(other.isUnplotted ?? false));
  return (
    <Section title="How runs ended" actions={<Caption>Each rate with its 95% interval</Caption>}>
      <RateTable {...props} label="How runs ended" heading="Ending" rows={rows} />
    </Section>
  );
}

export function Routes(props: ComparisonProps): ReactNode {
  const rows = props.comparison.routes.map((route) => ({
    ...route,
    key: JSON.stringify([route.service, route.operation]),
    isBad: true,
    label: (
      <div className="py-1">
        <LongName name={route.operation ?? NO_VALUE} title={routeLabel(route)} />
        {route.service && <LongName name={route.service} className="text-faint text-xs" />}
      </div>
    ),
  }));
  return (
    <Section title="Routes that differ most" actions={<Caption>Runs that ended badly</Caption>}>
      <RateTable {...props} label="Routes that differ most" heading="Route" rows={rows} />
    </Section>
  );
}

export function PerRun({ comparison }: ComparisonProps): ReactNode {
  return (
    <Section title="For a run">
      <table aria-label="For a run" className="data-table table-fixed [&_tr>*:first-child]:pl-0 [&_tr>*]:pr-0">
        <thead>
          <tr>
            <th className="w-26">Figure</th>
            {SIDES.map((name) => (
              <th key={name} className="numeric">
                <SideLabel name={name} side={comparison[name]} />
              </th>
            ))}
            <th className="numeric w-16">Change</th>
          </tr>
        </thead>
        <tbody>
          {perRunRows(comparison.candidate.perRun, comparison.baseline.perRun).map(([label, own, other, change]) => (
            <tr key={label}>
              <td>{label}</td>
              <td className="numeric font-medium">{own}</td>
              <td className="numeric">{other}</td>
              <td className="numeric text-muted">{change}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="text-faint text-xs">Tokens and cost are means. None of these bears on the verdict.</p>
    </Section>
  );
}

/** A side's bad runs, or without any, its others. */
export function exampleRuns({ bad, runs, filter }: Side): { filter: Side["filter"]; count: number; noun: string } {
  return bad.bad > 0 ? { filter: bad.filter, count: bad.bad, noun: "bad run" } : { filter, count: runs, noun: "run" };
}

export function Examples({ project, comparison, traces }: ComparisonProps & { traces: TraceRow[][] }): ReactNode {
  return (
    <Section title="Recent examples">
      <div className="grid gap-x-8 gap-y-4 sm:grid-cols-2">
        {SIDES.map((name, at) => {
          const { filter, count, noun } = exampleRuns(comparison[name]);
          return (
            <div key={name} className="min-w-0">
              <div className="flex h-8 items-center justify-between gap-3 border-b text-xs">
                <h3 className="min-w-0 font-medium">
                  <SideLabel name={name} side={comparison[name]} />
                </h3>
                {count > 0 && (
                  <Link href={tracesHref(project, filter)} className="link shrink-0">
                    See {formatCount(count, noun)}
                  </Link>
                )}
              </div>
              {count === 0 && <p className="py-2 text-faint">No runs</p>}
              <ul aria-label={`Examples of the ${name}`}>
                {traces[at]?.map((trace) => (
                  <li key={trace.traceId} className="flex h-8.5 items-center gap-3 border-b">
                    <span className="shrink-0 text-faint">
                      <Timestamp time={trace.startTime} show="minute" />
                    </span>
                    <Link
                      href={traceHref(project, trace.traceId, trace.decidingSpanId, filter)}
                      className="link mr-auto min-w-0"
                    >
                      <LongName name={traceTitle(trace)} />
                    </Link>
                    {trace.ending && <EndingBadge ending={trace.ending} />}
                  </li>
                ))}
              </ul>
            </div>
          );
        })}
      </div>
    </Section>
  );
}
