"use client";

import { type ReactNode, startTransition, useOptimistic } from "react";
import { Select } from "@/components/ui/input";
import { TimeRangePicker } from "@/components/ui/time-range-picker";
import { useSwapParams } from "@/components/ui/use-swap-params";
import { API_LABELS, APIS, type Api } from "@/lib/causes/apis";
import { filterParams, filterWith } from "@/lib/model/filter";
import type { TimeFilter } from "@/lib/model/time-range";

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
