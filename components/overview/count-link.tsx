import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { type FilterChanges, withValues } from "@/lib/model/own-dimensions";
import { unitOf } from "@/lib/model/units";

/** Whose calls or runs a part of the overview counts. The filter does not narrow by how they ended. */
export interface CountScope {
  project: string;
  filter: TraceFilter;
}

interface CountLinkProps extends CountScope {
  /** What picks this number's calls out of the page's. */
  only?: FilterChanges;
  /** How many calls or runs that leaves. */
  calls: number;
  className?: string;
  children: ReactNode;
}

/** A number that opens the traces behind it. */
export function CountLink({ project, filter, only, calls, className, children }: CountLinkProps): ReactNode {
  const listed = withValues(filter, only ?? {});
  return (
    <Link
      href={tracesHref(project, listed)}
      title={`Open the traces of ${formatCount(calls, unitOf(listed))}`}
      className={clsx(
        "rounded-sm tabular-nums decoration-1 underline-offset-3 hover:text-accent hover:underline",
        className,
      )}
    >
      {children}
    </Link>
  );
}
