"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { LongName } from "@/components/ui/long-name";
import { filtersRuns } from "@/lib/model/filter";
import { filterLabel, termsOf, toggleTerm, valueLabel, withTerms } from "@/lib/model/filter-terms";
import { useList } from "./list-context";

function ActiveFilter({ label, value, onRemove }: { label: string; value: string; onRemove: () => void }): ReactNode {
  return (
    <li className="relative flex h-7 max-w-full shrink-0 items-center gap-1.5 rounded-md border bg-surface pl-2">
      <span className="shrink-0 text-faint">{label}</span>
      <LongName name={value} className="max-w-56 font-medium" />
      <button
        type="button"
        aria-label={`Remove ${label} ${value}`}
        className="-ml-1 grid size-6.5 shrink-0 place-items-center rounded-md text-faint hover:text-ink"
        onClick={onRemove}
      >
        <X />
      </button>
    </li>
  );
}

export function ActiveFilters(): ReactNode {
  const { filter, setFilter } = useList();
  const terms = termsOf(filter).filter(({ key }) => key !== "q");
  const byEnd = filter.at === "end";
  if (terms.length === 0 && !byEnd) return null;
  return (
    <ul
      aria-label="Active filters"
      className="flex min-w-0 flex-wrap items-center gap-1.5 max-md:order-last max-md:w-full md:py-0.5 md:@max-7xl:order-last md:@max-7xl:w-full"
    >
      {byEnd && (
        <ActiveFilter
          label="Time"
          value={filtersRuns(filter) ? "When runs finished" : "When calls ended"}
          onRemove={() => setFilter({ ...filter, at: "start" })}
        />
      )}
      {terms.map((term) => (
        <ActiveFilter
          key={`${term.key}=${term.value}`}
          label={filterLabel(term.key)}
          value={valueLabel(term)}
          onRemove={() => setFilter(toggleTerm(filter, term))}
        />
      ))}
      {terms.length > 1 && (
        <li>
          <Button variant="ghost" size="sm" onClick={() => setFilter(withTerms(filter, []))}>
            Clear
          </Button>
        </li>
      )}
    </ul>
  );
}
