/** A line for each key whose value is new, gone or different. */
export function changesBetween(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .map((key) => `${key}: ${before[key] ?? "(none)"} → ${after[key] ?? "(none)"}`);
}

export function versionsIn(pins: string): Record<string, string> {
  return Object.fromEntries(
    pins
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split("==")),
  );
}
