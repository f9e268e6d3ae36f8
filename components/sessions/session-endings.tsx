import type { ReactNode } from "react";
import { EndingIcon, endingColor } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { formatCount, formatNumber } from "@/lib/base/format";
import { tracesWith } from "@/lib/model/facets";
import type { TraceFilter } from "@/lib/model/filter";
import type { FacetValue } from "@/lib/model/types";
import { ENDING_INFO, RUN_ENDINGS } from "@/lib/outcome/endings";
import { type ListState, listHref } from "@/lib/traces/list-state";

/** The session's finished runs by how they ended, over all its pages. Each count opens its list. */
export function SessionEndings({ list, counted }: { list: ListState; counted: FacetValue[] }): ReactNode {
  const runs = (value: string): number => tracesWith(counted, value);
  const link = (ending: TraceFilter["ending"]): string => listHref({ ...list, filter: { ...list.filter, ending } });
  const endings = RUN_ENDINGS.filter((ending) => runs(ending) > 0);
  if (endings.length === 0) return null;
  return (
    <section
      aria-label="Endings"
      className="mb-2 flex flex-col gap-2.5 rounded-lg border bg-surface px-4 py-3 tabular-nums"
    >
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h2 className="font-semibold text-base">
          {`${formatNumber(runs("answered"))} of ${formatCount(runs("any"), "finished run")} answered`}
        </h2>
        {runs("bad") > 0 && (
          <Link href={link(["bad"])} className="link">
            {formatNumber(runs("bad"))} ended badly
          </Link>
        )}
      </div>
      <div aria-hidden="true" className="flex h-1.5 gap-0.5">
        {endings.map((ending) => (
          <span
            key={ending}
            className="min-w-1 rounded-full"
            style={{ flex: runs(ending), background: endingColor(ending) }}
          />
        ))}
      </div>
      <ul className="flex flex-wrap gap-x-5 gap-y-1">
        {endings.map((ending) => (
          <li key={ending}>
            <Link href={link([ending])} className="flex h-6 items-center gap-1.5 text-muted hover:text-accent">
              <EndingIcon ending={ending} />
              {ENDING_INFO[ending].label} <span className="font-medium text-ink">{formatNumber(runs(ending))}</span>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
