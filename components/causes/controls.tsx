"use client";

import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, startTransition, useOptimistic } from "react";
import { Select } from "@/components/ui/input";
import { TimeRangePicker } from "@/components/ui/time-range-picker";
import { API_LABELS, APIS, type Api } from "@/lib/causes/apis";
import { filterParams, filterWith } from "@/lib/traces/filter";
import type { TimeFilter } from "@/lib/traces/time-range";

/** Swaps some keys of the page's query string for new ones, and stays where the reader has scrolled to. */
function useSwapParams(): (keys: string[], values: URLSearchParams) => void {
  const [router, path, current] = [useRouter(), usePathname(), useSearchParams()];
  return (keys, values) => {
    const query = new URLSearchParams([...[...current].filter(([key]) => !keys.includes(key)), ...values]);
    router.push(`${path}?${query}`, { scroll: false });
  };
}

export function RangeControl({ time }: { time: TimeFilter }): ReactNode {
  const swap = useSwapParams();
  const choose = (chosen: TimeFilter): void =>
    swap(["range", "from", "to"], filterParams(filterWith({ time: chosen })));
  return <TimeRangePicker time={time} onChange={choose} />;
}

export function ApiControl({ api }: { api: Api }): ReactNode {
  const swap = useSwapParams();
  const [shown, show] = useOptimistic<string>(api);

  function choose(chosen: string): void {
    startTransition(() => {
      show(chosen);
      swap(["api"], new URLSearchParams({ api: chosen }));
    });
  }

  return (
    <Select aria-label="Provider" value={shown} onChange={(event) => choose(event.target.value)}>
      {APIS.map((key) => (
        <option key={key} value={key}>
          {API_LABELS[key]}
        </option>
      ))}
    </Select>
  );
}
