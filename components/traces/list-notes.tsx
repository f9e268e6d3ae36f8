import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import type { AttributeGap } from "@/lib/model/attribute-gaps";
import type { OverflowField } from "@/lib/model/overflow";
import { type ListState, listHref, NEWEST_FIRST, rowNoun } from "@/lib/traces/list-state";
import { AttributeGapText } from "./attribute-gaps";
import { ListNote } from "./list-note";
import { OverflowNote } from "./overflow-note";

interface ListNotesProps {
  state: ListState;
  gaps: AttributeGap[];
  overflowed: OverflowField[];
  /** A row that was found by an id began outside the range. */
  outOfRange: boolean;
}

/** Says where the rows are not simply those of the range and the filters. */
export function ListNotes({ state, gaps, overflowed, outOfRange }: ListNotesProps): ReactNode {
  const { project, filter } = state;
  const whole = listHref({ project, filter: { ...filter, newSince: null }, sort: NEWEST_FIRST, cursor: null });
  return (
    <>
      {filter.newSince && (
        <ListNote>
          Only the {rowNoun(filter)}s that arrived or ended badly since <Timestamp time={filter.newSince} />, whenever
          they began.{" "}
          <Link href={whole} className="link">
            Show the whole list
          </Link>
        </ListNote>
      )}
      {outOfRange && <ListNote>Found by its id, outside the time range.</ListNote>}
      {gaps.map((gap) => (
        <ListNote key={gap.key}>
          <AttributeGapText gap={gap} path="/traces" project={project} filter={filter} />
        </ListNote>
      ))}
      <OverflowNote project={project} filter={filter} fields={overflowed} />
    </>
  );
}
