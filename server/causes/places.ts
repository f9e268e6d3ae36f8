import type { QueryScope } from "@/db/core/scope";
import { type Tally, tallyEntries } from "@/db/counts/tally";
import type { EntryKind, Series } from "@/lib/model/entries";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { weightOf } from "@/lib/stats/weights";

/** How many other operations a page links to. */
export const MOST_OPERATIONS = 4;

type Place = Pick<Series, "service" | "operation">;

export function placeOf({ service, operation }: Place): Partial<TraceFilter> {
  return { service: [service ?? NO_VALUE], operation: [operation ?? NO_VALUE] };
}

/** With its service, where another service has an operation of that name. */
export function placeName({ service, operation }: Place, all: Place[]): string | null {
  const isShared = all.some((other) => other.operation === operation && other.service !== service);
  return isShared && service ? `${operation ?? "No operation"} (${service})` : operation;
}

/** The operations in which something matches, the one with the most first. */
export async function placesOf(
  scope: QueryScope,
  filter: TraceFilter,
  unit?: EntryKind[],
): Promise<Tally<"service" | "operation">[]> {
  return (await tallyEntries(scope, filter, { by: ["service", "operation"], unit })).toSorted(
    (a, b) => weightOf(b) - weightOf(a) || `${a.service} ${a.operation}`.localeCompare(`${b.service} ${b.operation}`),
  );
}
