import clsx from "clsx";
import type { ReactNode } from "react";
import { RateLine } from "./rate-line";

interface SparklineProps {
  /** Oldest first. Null breaks the line: use it for a rate with no calls. */
  values: (number | null)[];
  color: string;
  /** The least value at the top edge, so that a trickle does not look like a spike. */
  minTop?: number;
  /** Leave it out where the text beside it says the same. */
  label?: string;
  /** Its size. */
  className?: string;
}

export function Sparkline({ values, color, minTop = 0, label, className = "h-6 w-24" }: SparklineProps): ReactNode {
  const top = Math.max(minTop, ...values.map((value) => value ?? 0)) || 1;
  return (
    <span role="img" aria-label={label} aria-hidden={!label} className={clsx("relative block shrink-0", className)}>
      <RateLine values={values} top={top} color={color} />
    </span>
  );
}
