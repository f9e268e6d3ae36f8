import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { type AttributeGap, builtInFilterFor } from "@/lib/model/attribute-gaps";
import { ATTRIBUTE_PREFIX, type TraceFilter } from "@/lib/model/filter";
import { filterLabel, termsOf, withTerms } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";

interface GapProps {
  gap: AttributeGap;
  /** The page that the filter is on. */
  path: string;
  project: string;
  filter: TraceFilter;
}

/** Says why a filter on an attribute misses traces, and what to do. */
export function AttributeGapText({ gap: { key, keptSince }, path, project, filter }: GapProps): ReactNode {
  if (keptSince) {
    return (
      <>
        <Code>{key}</Code> has been kept only since <Timestamp time={keptSince} show="minute" />. Traces that arrived
        before then were stored without it, so this filter cannot find them.
      </>
    );
  }
  const builtIn = builtInFilterFor(key);
  if (builtIn) {
    const terms = termsOf(filter).map((term) =>
      term.key === ATTRIBUTE_PREFIX + key ? { ...term, key: builtIn } : term,
    );
    return (
      <>
        <Code>{key}</Code> is not kept as an attribute, but has a filter of its own.{" "}
        <Link href={href(path, project, withTerms(filter, terms))} className="link">
          Filter by {filterLabel(builtIn)}
        </Link>
      </>
    );
  }
  return (
    <>
      This project does not keep <Code>{key}</Code>, so traces cannot be found by it. An admin can{" "}
      <Link href={href("/settings/content", project)} className="link">
        keep it in Settings
      </Link>
      , for the traces that arrive from then on.
    </>
  );
}
