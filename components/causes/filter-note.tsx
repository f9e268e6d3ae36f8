import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { denominatorOf, filterParams, filterWith, type TraceFilter } from "@/lib/model/filter";

interface FilterNoteProps {
  filter: TraceFilter;
  clearHref: string;
}

/** Says that the counts on the page are of some calls only. */
export function FilterNote({ filter, clearHref }: FilterNoteProps): ReactNode {
  return <TermsNote filter={denominatorOf(filter)} clearHref={clearHref} />;
}

/** The same for a page that also narrows by how calls ended. */
export function TermsNote({ filter, clearHref }: FilterNoteProps): ReactNode {
  const terms = [...filterParams({ ...filter, time: filterWith().time, show: null })];
  if (terms.length === 0) return null;
  return (
    <p className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
      Only
      {terms.map(([key, value]) => (
        <Code key={`${key}=${value}`}>{`${key}=${value}`}</Code>
      ))}
      <Link href={clearHref} className="link">
        Clear
      </Link>
    </p>
  );
}
