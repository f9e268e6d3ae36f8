import type { ReactNode } from "react";
import { EndingBadge } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatDuration, formatNumber } from "@/lib/base/format";
import { COUNTED_DIMENSIONS } from "@/lib/changes/source";
import type { ExampleCall, FindingDimension } from "@/lib/changes/types";
import { filterLabel } from "@/lib/model/filter-terms";
import { traceHref } from "@/lib/model/links";
import { ownNamesIn } from "@/lib/model/own-dimensions";
import { unitOf } from "@/lib/model/units";
import type { ChangeProps } from "./change-story";

interface Row {
  label: string;
  /** For a run, where the value is one of its calls'. */
  ofRun?: string;
  dimension?: FindingDimension;
  read: (call: ExampleCall) => string | null;
  /** Left out where the two calls agree. */
  onlyIfDifferent?: boolean;
}

function named(dimension: FindingDimension, onlyIfDifferent = true): Row {
  return { label: filterLabel(dimension), dimension, read: ({ values }) => values[dimension] ?? null, onlyIfDifferent };
}

const tokens = (count: number | null): string | null => (count === null ? null : formatNumber(count));

const ROWS: Row[] = [
  ...COUNTED_DIMENSIONS.filter((key) => key !== "provider" && key !== "model").map((key) => named(key)),
  named("provider"),
  named("model", false),
  named("user"),
  {
    label: "Input tokens",
    ofRun: "First input tokens",
    dimension: "input_tokens",
    read: ({ inputTokens }) => tokens(inputTokens),
  },
  { label: "max_tokens", dimension: "max_tokens", read: ({ values }) => values.max_tokens },
  { label: "Output tokens", read: ({ outputTokens }) => tokens(outputTokens) },
  { label: "Finish", ofRun: "Last finish", read: ({ finishRaw }) => finishRaw },
  { label: "Duration", read: ({ durationMs }) => formatDuration(durationMs) },
];

function HowItEnded({ ending, outcomes: [outcome = "ok"] }: ExampleCall): ReactNode {
  if (ending) return <EndingBadge ending={ending} />;
  return outcome === "ok" ? "Ended normally" : <OutcomeChip outcome={outcome} />;
}

/** A good call or run beside a bad one, with the rows that the findings name picked out. */
export function CallPair({ project, change: { examples, findings, during } }: ChangeProps): ReactNode {
  if (!examples) return null;
  const { good, bad } = examples;
  const unit = unitOf(during.filter);
  const suspected = new Set<FindingDimension | undefined>(findings.map(({ dimension }) => dimension));
  const own = ownNamesIn(bad.values).map((name) => named(name));
  const rows = [...own, ...ROWS].filter(({ read, dimension, onlyIfDifferent }) => {
    // Any two calls have different users, which says nothing unless one is the finding.
    if (dimension === "user" && !suspected.has(dimension)) return false;
    return read(good) !== read(bad) || (!onlyIfDifferent && read(bad) !== null);
  });
  const calls = [
    [`Good ${unit}`, good],
    [`Bad ${unit}`, bad],
  ] as const;
  return (
    <Table label={`A good ${unit} beside a bad one`}>
      <thead>
        <tr>
          <td className="h-8" />
          {calls.map(([title, { traceId, spanId }]) => (
            <th key={title} scope="col">
              <Link href={traceHref(project, traceId, unit === "run" ? null : spanId)} className="link">
                {title}
              </Link>
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="tabular-nums *:*:h-7">
        <tr>
          <th scope="row">Outcome</th>
          {calls.map(([title, call]) => (
            <td key={title}>
              <HowItEnded {...call} />
            </td>
          ))}
        </tr>
        <tr>
          <th scope="row">Time</th>
          {calls.map(([title, { startMs }]) => (
            <td key={title}>
              <Timestamp time={new Date(startMs)} show="minute" />
            </td>
          ))}
        </tr>
        {rows.map(({ label, ofRun = label, dimension, read }) => (
          <tr
            key={label}
            className={
              suspected.has(dimension) && read(good) !== read(bad) ? "bg-accent-soft font-semibold" : undefined
            }
          >
            <th scope="row">{unit === "run" ? ofRun : label}</th>
            {calls.map(([title, call]) => (
              <td key={title} className="w-[36%] max-w-0">
                <LongName name={read(call) ?? DASH} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
