"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { filterLabel, termsOf, toggleTerm, valueLabel, withTerms } from "@/lib/traces/filter-terms";
import { useList } from "./list-context";

export function ActiveFilters(): ReactNode {
  const { filter, setFilter } = useList();
  const terms = termsOf(filter).filter(({ key }) => key !== "q");
  if (terms.length === 0) return null;
  return (
    <ul
      aria-label="Active filters"
      className="flex min-w-0 flex-wrap items-center gap-1.5 max-md:order-last max-md:w-full md:py-0.5 md:@max-2xl:order-last md:@max-2xl:w-full"
    >
      {terms.map((term) => (
        <li
          key={`${term.key}=${term.value}`}
          className="relative flex h-7 max-w-full shrink-0 items-center gap-1.5 rounded-md border bg-surface pl-2"
        >
          <span className="shrink-0 text-faint">{filterLabel(term.key)}</span>
          <span className="max-w-56 truncate font-medium">{valueLabel(term)}</span>
          <button
            type="button"
            aria-label={`Remove ${filterLabel(term.key)} ${valueLabel(term)}`}
            className="-ml-1 grid size-6.5 shrink-0 place-items-center rounded-md text-faint hover:text-ink"
            onClick={() => setFilter(toggleTerm(filter, term))}
          >
            <X />
          </button>
        </li>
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
