import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { Shown } from "@/lib/model/filter";
import { type ListState, listHref } from "@/lib/traces/list-state";

const CHOICES = [
  { show: "runs", label: "Runs", hint: "Traces with a model call, an agent or a failed step" },
  { show: "all", label: "All traces", hint: "Also those that have none" },
] as const;

export function ShowSwitch({ state, shown }: { state: ListState; shown: Shown }): ReactNode {
  // No other trace passes such a filter, so there is nothing to switch.
  if (ENDING_KEYS.some((key) => state.filter[key].length > 0)) return null;
  return (
    <nav
      aria-label="Traces shown"
      className="mr-1 flex shrink-0 rounded-md bg-hover p-0.5 text-xs md:group-has-data-panel/list:hidden"
    >
      {CHOICES.map(({ show, label, hint }) => (
        <Link
          key={show}
          href={listHref({ ...state, filter: { ...state.filter, show }, cursor: null })}
          title={hint}
          aria-current={show === shown ? "true" : undefined}
          className="flex h-6 pointer-coarse:h-8 items-center rounded-sm border border-transparent px-2 font-medium text-muted hover:text-ink aria-[current]:border-line aria-[current]:bg-raised aria-[current]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
