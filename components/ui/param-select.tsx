"use client";

import { type ReactNode, startTransition, useOptimistic } from "react";
import { Select } from "./input";
import { useSwapParams } from "./use-swap-params";

interface ParamSelectProps {
  /** Its key in the query string. */
  name: string;
  label: string;
  value: string;
  /** The empty value leaves the key out. */
  options: (readonly [value: string, label: string])[];
  className?: string;
}

/** A choice that lives in the URL. Changing it goes back to the first page. */
export function ParamSelect({ name, label, value, options, className }: ParamSelectProps): ReactNode {
  const swap = useSwapParams();
  const [shown, show] = useOptimistic(value);

  function choose(chosen: string): void {
    startTransition(() => {
      show(chosen);
      swap([name, "cursor"], new URLSearchParams(chosen ? { [name]: chosen } : {}));
    });
  }

  return (
    <Select aria-label={label} value={shown} onChange={(event) => choose(event.target.value)} className={className}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}
