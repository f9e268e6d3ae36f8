"use client";

import { type ReactNode, startTransition, useOptimistic } from "react";
import { Select } from "@/components/ui/input";
import { useSwapParams } from "@/components/ui/use-swap-params";
import { filterLabel } from "@/lib/model/filter-terms";

interface ScopeSelectProps {
  name: "service" | "environment";
  chosen: string[];
  values: string[];
}

/** Narrows the page to one service or environment. It is left out where there is nothing to choose between. */
export function ScopeSelect({ name, chosen, values }: ScopeSelectProps): ReactNode {
  const swap = useSwapParams();
  const [shown, show] = useOptimistic(chosen[0] ?? "");
  if (chosen.length > 1 || (values.length < 2 && chosen.length === 0)) return null;

  function choose(value: string): void {
    startTransition(() => {
      show(value);
      swap([name], new URLSearchParams(value ? { [name]: value } : {}));
    });
  }

  return (
    <Select
      aria-label={filterLabel(name)}
      value={shown}
      onChange={(event) => choose(event.target.value)}
      className="max-w-44"
    >
      <option value="">All {name}s</option>
      {[...new Set([...values, ...chosen])].sort().map((value) => (
        <option key={value} value={value}>
          {value}
        </option>
      ))}
    </Select>
  );
}
