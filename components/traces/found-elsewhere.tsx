import { SearchCheck } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { filterLabel, valueLabel } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { type ListState, listHref } from "@/lib/traces/list-state";
import { openingSpanId } from "@/lib/traces/opening-span";
import { traceTitle } from "@/lib/traces/title";
import type { FoundElsewhere } from "@/lib/traces/view-types";
import { TraceOutcomes } from "./trace-outcomes";

function reasonOf({ traces, failed, outOfRange }: FoundElsewhere): string {
  const terms = failed.map((term) => `${filterLabel(term.key)} “${valueLabel(term)}”`).join(", ");
  const reasons = [outOfRange && "is outside the time range", terms && `does not match ${terms}`].filter(Boolean);
  const which = traces.length === 1 ? "The trace" : "The newest trace";
  return `${which} with this id ${reasons.join(" and ") || "does not match these filters together"}.`;
}

/** In place of an empty list: an id is never said to be missing when a filter only hides it. */
export function TracesFoundElsewhere({ state, found }: { state: ListState; found: FoundElsewhere }): ReactNode {
  const { project } = state;
  const { traces, filter, outOfRange, failed } = found;
  const onlyRange = outOfRange && failed.length === 0;
  return (
    <EmptyState
      icon={<SearchCheck />}
      title={onlyRange ? "Found outside this time range" : "Found outside these filters"}
      actions={
        <ButtonLink href={tracesHref(project, filter)}>
          {onlyRange ? "Widen the range" : "Search without the filters"}
        </ButtonLink>
      }
    >
      {reasonOf(found)}
      <ul aria-label="Traces with this id" className="mt-4 divide-y rounded-lg border text-left">
        {traces.map((trace) => (
          <li key={trace.traceId} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2">
            <Link
              href={listHref(state, { span: openingSpanId(trace, filter) }, `/traces/${trace.traceId}`)}
              className="link font-medium"
            >
              {traceTitle(trace)}
            </Link>
            <TraceOutcomes project={project} filter={filter} trace={trace} />
            <Timestamp time={trace.startTime} className="ml-auto" />
          </li>
        ))}
      </ul>
    </EmptyState>
  );
}
