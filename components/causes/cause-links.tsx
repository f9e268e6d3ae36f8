import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { formatCount } from "@/lib/base/format";
import { CAUSE_GUIDES, firstStep } from "@/lib/causes";
import { outcomeOfCause } from "@/lib/causes/groups";
import type { TraceFilter } from "@/lib/model/filter";
import { causeHref, tracesHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";

interface Place {
  project: string;
  filter: TraceFilter;
}

export function CauseLink({ project, filter, cause, hint }: Place & { cause: CauseKey; hint?: string }): ReactNode {
  return (
    <Link href={causeHref(project, cause, filter)} className="group flex min-w-0 gap-2.5 rounded-md">
      <span className="flex h-5 shrink-0 items-center">
        <OutcomeIcon outcome={outcomeOfCause(cause)} />
      </span>
      <span className="min-w-0">
        <span className="font-medium underline-offset-2 group-hover:underline">{CAUSE_GUIDES[cause].title}</span>
        {hint && <span className="block text-muted">{hint}</span>}
      </span>
    </Link>
  );
}

/** The causes seen in the range, commonest first, each with the first thing to try. */
export function ActiveCauses({ counts, ...place }: Place & { counts: [CauseKey, number][] }): ReactNode {
  return (
    <ul className="grid gap-x-10 lg:grid-cols-2">
      {counts.map(([cause, traces]) => (
        <li key={cause} className="flex items-start justify-between gap-4 border-t py-2.5">
          <CauseLink {...place} cause={cause} hint={`${firstStep(cause)}.`} />
          <Link
            href={tracesHref(place.project, { ...place.filter, cause: [cause] })}
            className="link whitespace-nowrap tabular-nums"
          >
            {formatCount(traces, "trace")}
          </Link>
        </li>
      ))}
    </ul>
  );
}
