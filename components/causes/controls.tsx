"use client";

import { type ReactNode, startTransition, useOptimistic } from "react";
import { Select } from "@/components/ui/input";
import { TimeRangePicker } from "@/components/ui/time-range-picker";
import { useSwapParams } from "@/components/ui/use-swap-params";
import { filterParams, filterWith } from "@/lib/model/filter";
import type { TimeFilter } from "@/lib/model/time-range";

export function RangeControl({ time }: { time: TimeFilter }): ReactNode {
  const swap = useSwapParams();
  const choose = (chosen: TimeFilter): void =>
    swap(["range", "from", "to"], filterParams(filterWith({ time: chosen })));
  return <TimeRangePicker time={time} onChange={choose} />;
}

interface ParamControlProps {
  /** The query parameter that holds the choice. */
  name: string;
  label: string;
  value: string;
  options: (readonly [value: string, label: string])[];
}

export function ParamControl({ name, label, value, options }: ParamControlProps): ReactNode {
  const swap = useSwapParams();
  const [shown, show] = useOptimistic(value);

  function choose(chosen: string): void {
    startTransition(() => {
      show(chosen);
      swap([name], new URLSearchParams({ [name]: chosen }));
    });
  }

  return (
    <Select aria-label={label} value={shown} onChange={(event) => choose(event.target.value)}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </Select>
  );
}
