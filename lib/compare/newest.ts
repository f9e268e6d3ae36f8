import { groupBy } from "@/lib/base/group-by";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { withValues } from "@/lib/model/own-dimensions";
import { totalOf } from "@/lib/model/rates";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { RunTally } from "./sides";

/** A value of a dimension, in one service. */
export interface SeenValue {
  value: string;
  service: string | null;
  /** The start of its first bucket. */
  first: Date;
  runs: number;
  /** Lists them. */
  filter: TraceFilter;
  /** The service has runs to compare them with. */
  hasOther: boolean;
}

/** The values that can be candidates, latest arrival first. `tallies` are in the order of time. */
export function newestValues(tallies: readonly RunTally[], by: string, filter: TraceFilter): SeenValue[] {
  return [...groupBy(tallies, ({ service }) => service)]
    .flatMap(([service, inService]) => {
      const groups = groupBy(inService, ({ value }) => value);
      const place: TraceFilter = { ...filter, service: [service ?? NO_VALUE], ending: ["any"] };
      return [...groups].map(([value, own]) => ({
        value,
        service,
        first: own[0].bucket,
        runs: totalOf(own),
        filter: withValues(place, { [by]: [value] }),
        hasOther: groups.size > 1,
      }));
    })
    .filter(({ value }) => value !== NO_VALUE && value !== OVERFLOW_VALUE)
    .sort((one, other) => +other.first - +one.first || other.value.localeCompare(one.value, "en", { numeric: true }));
}
