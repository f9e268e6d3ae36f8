import { groupBy } from "@/lib/base/group-by";
import type { Cell } from "./history";
import { rateOf, type SampledCall } from "./sample";
import { isNamed, type Segment } from "./segments";
import { commonValues, valueIn } from "./suspects";
import type { NamedDimension } from "./types";

const MOST_NAMED = 3;
/** A place is named when it holds this share of the bad calls. */
const NEARLY_ALL = 0.9;

/** Filter values that narrow the traffic to a part of it. */
export type Narrowing = Partial<Record<NamedDimension, string[]>>;

function holdingNearlyAll(bad: SampledCall[], dimension: NamedDimension): string[] | undefined {
  const values = commonValues(bad, (call) => valueIn(call, dimension)).filter(isNamed);
  const byValue = groupBy(bad, (call) => valueIn(call, dimension));
  let missing = NEARLY_ALL * rateOf(bad).total;
  for (const [position, value] of values.slice(0, MOST_NAMED).entries()) {
    missing -= rateOf(byValue.get(value) ?? []).total;
    if (missing <= 0) return values.slice(0, position + 1).sort();
  }
  return undefined;
}

/** A few calls that have no operation yet are taken to be where the others are. */
function withOperation(bad: SampledCall[]): SampledCall[] {
  const named = bad.filter((call) => valueIn(call, "operation") !== null);
  return 2 * named.length > bad.length ? named : bad;
}

/** Where some bad calls are: their operations, then their service and environment where those narrow it further. */
export function placeOf(bad: SampledCall[], cells: Cell[]): Narrowing {
  const place: Narrowing = {};
  let left = cells;
  for (const dimension of ["operation", "service", "environment"] as const) {
    const values = holdingNearlyAll(dimension === "operation" ? withOperation(bad) : bad, dimension);
    if (!values) continue;
    const inside = left.filter(({ dimensions }) => values.includes(dimensions[dimension] as string));
    // A lone operation is worth its name even where there is no other.
    if (inside.length < left.length || (dimension === "operation" && values.length === 1)) place[dimension] = values;
    left = inside;
  }
  return place;
}

export function placeOfSegment({ tracks, grouping, user }: Segment): Narrowing {
  const terms = grouping.map((dimension) => [dimension, tracks[0]?.cell.dimensions[dimension]] as const);
  const named = [...terms, ["user", user] as const].filter(([, value]) => isNamed(value));
  return Object.fromEntries(named.map(([dimension, value]) => [dimension, [value as string]]));
}
