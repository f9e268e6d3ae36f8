import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatCount, formatNumber } from "@/lib/base/format";
import { outcomeOfCause } from "@/lib/causes/groups";
import type { TraceFilter } from "@/lib/model/filter";
import { causeHref, tracesHref } from "@/lib/model/links";
import type { OutcomeCounts } from "@/lib/model/rates";
import type { TraceCounts } from "@/lib/model/types";
import { type CauseKey, OUTCOME_INFO } from "@/lib/outcome/names";
import { formatShareOf, type Proportion } from "@/lib/stats/proportion";
import { FilterNote } from "./filter-note";

const BREAKDOWNS = [
  ["operation", "By operation"],
  ["model", "By model"],
  ["release", "By release"],
] as const;
const MOST_VALUES = 3;
/** The diagnosis of cut-offs reads these too, and their cause is another or none. */
const BESIDE_CUT_OFFS = ["likely_truncated", "repetition"] as const;

export interface CauseCountsProps {
  project: string;
  cause: CauseKey;
  /** Holds the cause. */
  filter: TraceFilter;
  traces: TraceCounts;
  calls: { calls: number; matching: number; counts: OutcomeCounts; share: Proportion; unknown: Proportion };
}

/** How often the cause occurs in the range. Each count links to the list that it counts. */
export function CauseTotal({ project, cause, filter, traces, calls }: CauseCountsProps): ReactNode {
  const inTraces = formatCount(traces.total, "trace");
  return (
    <div className="flex flex-col gap-1">
      {traces.total === 0 ? (
        <p className="font-semibold text-base">None seen in this range</p>
      ) : (
        <Link href={tracesHref(project, filter)} className="link font-semibold text-base tabular-nums">
          {calls.matching > 0 ? `${formatCount(calls.matching, "call")} in ${inTraces}` : inTraces}
        </Link>
      )}
      <p className="text-muted tabular-nums empty:hidden">
        {calls.matching > 0 && formatShareOf(calls.share, "call")}
        {traces.total === 0 && `${formatCount(calls.calls, "call")} checked`}
      </p>
      {cause === "output_truncated" &&
        BESIDE_CUT_OFFS.filter((outcome) => calls.counts[outcome] > 0).map((outcome) => (
          <p key={outcome} className="text-muted tabular-nums">
            Not counted:{" "}
            <Link href={tracesHref(project, { ...filter, cause: [], outcome: [outcome] })} className="link">
              {formatCount(calls.counts[outcome], "call")} shown as {OUTCOME_INFO[outcome].label}
            </Link>
          </p>
        ))}
      <UnreportedNote project={project} filter={filter} unknown={calls.unknown} />
      <FilterNote filter={filter} clearHref={causeHref(project, cause, { time: filter.time })} />
    </div>
  );
}

export function CauseBreakdowns({ project, cause, filter, traces }: Omit<CauseCountsProps, "calls">): ReactNode {
  const background = outcomeColor(outcomeOfCause(cause));
  return BREAKDOWNS.map(([key, title]) => {
    // A facet is counted without its own filter, so it also offers values that the reader has left out.
    const values = traces.facets[key].filter(({ value }) => filter[key].length === 0 || filter[key].includes(value));
    if (values.length === 0) return null;
    return (
      <div key={key}>
        <div className="mb-1 flex justify-between text-faint text-xs">
          <h2>{title}</h2>
          Traces
        </div>
        {values.slice(0, MOST_VALUES).map(({ value, traces: count }) => (
          <Link
            key={value}
            href={tracesHref(project, { ...filter, [key]: [value] })}
            className="-mx-2 flex h-7 items-center gap-2 rounded-md px-2 hover:bg-hover"
          >
            <LongName name={value} className="flex-1" />
            <span className="h-1 w-10 overflow-hidden rounded-full bg-ink/8">
              <span className="block h-full" style={{ background, width: `${(100 * count) / traces.total}%` }} />
            </span>
            <span className="min-w-7 text-right text-muted tabular-nums">{formatNumber(count)}</span>
          </Link>
        ))}
      </div>
    );
  });
}
