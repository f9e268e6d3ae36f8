import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { Section } from "@/components/ui/page-layout";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCount, formatDuration, formatNumber } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import { traceHref, tracesHref } from "@/lib/model/links";
import type { TraceRow } from "@/lib/model/types";
import { traceTitle } from "@/lib/traces/title";

interface ExamplesProps {
  project: string;
  filter: TraceFilter;
  traces: TraceRow[];
  total: number;
}

function output({ focus }: TraceRow): string {
  if (focus?.outputTokens == null) return DASH;
  return `${formatNumber(focus.outputTokens)} / ${formatNumber(focus.maxTokens)}`;
}

export function Examples({ project, filter, traces, total }: ExamplesProps): ReactNode {
  if (traces.length === 0) return null;
  const seeAll = (
    <Link href={tracesHref(project, filter)} className="link">
      See {formatCount(total, "trace")}
    </Link>
  );
  return (
    <Section title="Recent examples" actions={seeAll}>
      <Table label="Recent examples">
        <thead>
          <tr>
            <th>Time</th>
            <th>Trace</th>
            <th className="max-sm:hidden">Service</th>
            <th className="max-sm:hidden">Model</th>
            <th className="numeric">Output / limit</th>
            <th className="numeric max-sm:hidden">Duration</th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {traces.map((trace) => (
            <tr key={trace.traceId}>
              <td className="text-muted">
                <Timestamp time={trace.startTime} />
              </td>
              <td className="w-full max-w-0 sm:w-[30%]">
                <Link href={traceHref(project, trace.traceId, trace.focus?.spanId, filter)} className="link">
                  <LongName name={traceTitle(trace)} />
                </Link>
              </td>
              <td className="w-[16%] max-w-0 text-muted max-sm:hidden">
                <LongName name={trace.service ?? DASH} />
              </td>
              <td className="w-[22%] max-w-0 text-muted max-sm:hidden">
                <LongName name={trace.focus?.model ?? DASH} />
              </td>
              <td className="numeric">{output(trace)}</td>
              <td className="numeric max-sm:hidden">{formatDuration(trace.durationMs)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
