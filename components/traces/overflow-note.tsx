import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import type { TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { type OverflowField, valuesNoun } from "@/lib/model/overflow";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { ListNote } from "./list-note";

interface OverflowNoteProps {
  project: string;
  filter: TraceFilter;
  fields: OverflowField[];
}

export function OverflowNote({ project, filter, fields }: OverflowNoteProps): ReactNode {
  if (fields.length === 0) return null;
  return (
    <ListNote>
      {`This filter may miss calls: too many new ${fields.map(valuesNoun).join(" and ")} arrived, and the later ones were counted as ${OVERFLOW_VALUE}. `}
      <Link href={href("/coverage", project, { time: filter.time })} className="link whitespace-nowrap">
        See the overflow
      </Link>
    </ListNote>
  );
}
