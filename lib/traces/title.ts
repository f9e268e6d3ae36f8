import type { TraceSummary } from "@/lib/model/types";

/** What pages call a trace. The API keeps the name of its root span. */
export function traceTitle({ betterName, name }: Pick<TraceSummary, "betterName" | "name">): string {
  return betterName || name || "Unnamed trace";
}
