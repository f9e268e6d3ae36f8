import type { TraceSummary } from "@/lib/model/types";

/** What pages call a trace. The API keeps the name of its root span. */
export function traceTitle({ agentName, name }: Pick<TraceSummary, "agentName" | "name">): string {
  return agentName || name || "Unnamed trace";
}
