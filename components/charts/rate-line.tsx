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
  return (
    <svg
      aria-hidden="true"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="absolute inset-0 size-full overflow-visible"
    >
      <path d={area} opacity={0.1} style={{ fill: color }} />
      <path
        d={line}
        fill="none"
        strokeWidth={1.5}
        strokeLinecap="round"
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
        style={{ stroke: color }}
      />
    </svg>
  );
});
