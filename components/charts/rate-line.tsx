import { memo, type ReactNode } from "react";
import { linePaths } from "@/lib/charts/geometry";

interface RateLineProps {
  values: (number | null)[];
  /** The value at the top edge. */
  top: number;
  color: string;
}

/** A line over a faint fill. It stretches to the nearest positioned ancestor. */
export const RateLine = memo(function RateLine({ values, top, color }: RateLineProps): ReactNode {
  const { line, area } = linePaths(values, top);
  // A burst between idle buckets is a single dot, which at the width of the line would be missed.
  const lone = values.map((value, index) => ((values[index - 1] ?? values[index + 1] ?? null) === null ? value : null));
  return (
    <svg
      aria-hidden="true"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="absolute inset-0 size-full overflow-visible"
    >
      <path d={area} opacity={0.1} style={{ fill: color }} />
      <g fill="none" strokeLinecap="round" strokeLinejoin="round" style={{ stroke: color }}>
        <path d={line} strokeWidth={1.5} vectorEffect="non-scaling-stroke" />
        <path d={linePaths(lone, top).line} strokeWidth={4} vectorEffect="non-scaling-stroke" />
      </g>
    </svg>
  );
});
