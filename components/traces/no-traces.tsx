import { CalendarClock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";
import type { AttributeGap } from "@/lib/model/attribute-gaps";
import { filtersRuns } from "@/lib/model/filter";
import { filterLabel, termsOf, valueLabel, withTerms } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { searchedId } from "@/lib/model/searched-id";
import { widerDays } from "@/lib/model/time-range";
import { type ListState, listHref, rowNoun } from "@/lib/traces/list-state";
import type { FoundElsewhere } from "@/lib/traces/view-types";
import { AttributeGapText } from "./attribute-gaps";
import { TracesFoundElsewhere } from "./found-elsewhere";

interface NoTracesProps {
  state: ListState;
  /** When the project's last trace started. */
  latest: Date;
  now: Date;
  /** Traces that match, but are no runs. */
  hidden: number;
  gaps: AttributeGap[];
  elsewhere: FoundElsewhere | null;
}

export function NoTraces({ state, latest, now, hidden, gaps, elsewhere }: NoTracesProps): ReactNode {
  const { project, filter } = state;
  if (state.cursor) {
    const restart = <ButtonLink href={listHref({ ...state, cursor: null })}>Go to the first page</ButtonLink>;
    return <EmptyState icon={<SearchX />} title="This page is past the end of the list" actions={restart} />;
  }

  if (hidden > 0) {
    const all = (
      <ButtonLink href={listHref({ ...state, filter: { ...filter, show: "all" } })}>Show all traces</ButtonLink>
    );
    return (
      <EmptyState icon={<SearchX />} title="No runs here" actions={all}>
        {formatCount(hidden, "trace")} without a model call or an agent {hidden === 1 ? "is" : "are"} not shown.
      </EmptyState>
    );
  }

  if (elsewhere) return <TracesFoundElsewhere state={state} found={elsewhere} />;

  const clear = (
    <ButtonLink href={tracesHref(project, { ...withTerms(filter, []), newSince: null })}>Clear filters</ButtonLink>
  );
  if (gaps.length > 0) {
    const title = gaps.some(({ keptSince }) => !keptSince)
      ? "This attribute is not kept"
      : `No ${rowNoun(filter)}s match since it was kept`;
    return (
      <EmptyState icon={<SearchX />} title={title} actions={clear}>
        {gaps.map((gap) => (
          <p key={gap.key}>
            <AttributeGapText gap={gap} path="/traces" project={project} filter={filter} />
          </p>
        ))}
      </EmptyState>
    );
  }

  if (searchedId(filter)) {
    return (
      <EmptyState icon={<SearchX />} title="Nothing has this id" actions={clear}>
        All of this project was searched, whatever the range. The trace may be in another project, past the retention,
        or still on its way.
      </EmptyState>
    );
  }

  const days = widerDays(filter.time, latest, now);
  const widen = (
    <ButtonLink href={tracesHref(project, { ...filter, time: { range: `${days}d` } })}>
      Show the last {formatCount(days, "day")}
    </ButtonLink>
  );
  const terms = termsOf(filter);
  if (filter.newSince)
    return <EmptyState icon={<SearchX />} title={`No new ${rowNoun(filter)}s match`} actions={clear} />;
  if (terms.length === 0) {
    return (
      <EmptyState icon={<CalendarClock />} title="No traces in this time range" actions={widen}>
        The last trace came <Timestamp time={latest} show="age" />.
      </EmptyState>
    );
  }

  return (
    <EmptyState
      icon={<SearchX />}
      title={`No ${rowNoun(filter)}s match`}
      actions={
        <>
          {clear}
          {widen}
        </>
      }
    >
      {filtersRuns(filter) ? "No finished run" : "Nothing"} in this time range matches{" "}
      {terms.map((term) => `${filterLabel(term.key)} “${valueLabel(term)}”`).join(", ")}.
    </EmptyState>
  );
}
