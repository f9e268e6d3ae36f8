/** Round values from 0 up to the first that is at least `peak`, in at most `steps` steps. */
export function axisTicks(peak: number, steps: number): number[] {
  const least = peak / steps;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 2.5, 5].find((round) => round * power >= least * (1 - 1e-9)) ?? 10);
  const count = Math.max(1, Math.ceil(peak / step - 1e-9));
  return Array.from({ length: count + 1 }, (_, index) => Number((index * step).toPrecision(12)));
}

export interface LinePaths {
  line: string;
  area: string;
}

/** SVG paths in a box of 100 by 100, through the middle of each bucket. A null value breaks the line. */
export function linePaths(values: readonly (number | null)[], top: number): LinePaths {
  const paths = { line: "", area: "" };
  const x = (index: number): string => ((100 * (index + 0.5)) / values.length).toFixed(2);
  let runStart = 0;
  values.forEach((value, index) => {
    if (value === null) return;
    const point = `${x(index)} ${(100 - (100 * value) / top).toFixed(2)}`;
    const begins = (values[index - 1] ?? null) === null;
    if (begins) runStart = index;
    // With round caps, a step of no length draws a lone value as a dot.
    paths.line += begins ? `M${point}h0` : `L${point}`;
    paths.area += `${begins ? "M" : "L"}${point}`;
    if ((values[index + 1] ?? null) === null) paths.area += `V100H${x(runStart)}Z`;
  });
  return paths;
}
