import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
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
            <th>Service</th>
            <th>Model</th>
            <th className="numeric">Output / limit</th>
            <th className="numeric">Duration</th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {traces.map((trace) => (
            <tr key={trace.traceId}>
              <td className="text-muted">
                <Timestamp time={trace.startTime} />
              </td>
              <td className="max-w-56 truncate">
                <Link href={traceHref(project, trace.traceId, trace.focus?.spanId, filter)} className="link">
                  {traceTitle(trace)}
                </Link>
              </td>
              <td className="max-w-40 truncate text-muted">{trace.service ?? DASH}</td>
              <td className="max-w-44 truncate text-muted">{trace.focus?.model ?? DASH}</td>
              <td className="numeric">{output(trace)}</td>
              <td className="numeric">{formatDuration(trace.durationMs)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
