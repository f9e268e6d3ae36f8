import { isOneOf } from "@/lib/base/values";
import { filterParams, type TraceFilter } from "@/lib/model/filter";
import { withValues } from "@/lib/model/own-dimensions";
import type { TimeFilter } from "@/lib/model/time-range";
import { unitOf } from "@/lib/model/units";
import type { Cell } from "./history";
import { type Narrowing, placeOf } from "./place";
import { badCallsOf } from "./rank";
import type { MixShift } from "./routes";
import { rateOf } from "./sample";
import { LEAST_BASELINE_CALLS } from "./scan";
import { isNamed } from "./segments";
import { claimOf, mixClaim, whereOf } from "./sentences";
import type { CallSource } from "./source";
import { commonValues, type Suspect, valueIn } from "./suspects";
import type { Comparison, Finding, LinkedRate } from "./types";

const NUMBERS = ["max_tokens", "input_tokens"] as const;
/** From this share of its routes' calls, a value has replaced the one before it. Below it, it is a canary. */
const TAKEN_OVER = 0.6;
const MOST_LATEST_CALLS = 10;

export type Claim = Omit<Finding, "sentence">;

/** Compares a place before and during the rise. What is new is compared with the place that it arrived in. */
export type Compare = (place: Narrowing, arrivedIn?: Narrowing) => Promise<Comparison>;

/** Every number that is shown comes from here, by the filter that it links to. */
export function comparer(source: CallSource, filter: TraceFilter, baseline: TimeFilter, rise: TimeFilter): Compare {
  const read = new Map<string, Promise<LinkedRate>>();
  function rate(place: Narrowing, time: TimeFilter): Promise<LinkedRate> {
    const narrowed = withValues(filter, { ...place, time });
    const key = `${filterParams(narrowed)}`;
    const found = read.get(key) ?? source.rate(narrowed).then((counts) => ({ ...counts, filter: narrowed }));
    read.set(key, found);
    return found;
  }
  return async (place, arrivedIn) => {
    const [before, during] = await Promise.all([rate(arrivedIn ?? place, baseline), rate(place, rise)]);
    return { where: whereOf(place), before, during };
  };
}

function hasTakenOver({ parts: [best], isPreviousGone }: Suspect): boolean {
  if (!best) return false;
  const { during } = best.stratum;
  return isPreviousGone || rateOf(during.filter(best.test)).total >= TAKEN_OVER * rateOf(during).total;
}

function replacedBy(suspect: Suspect): string | undefined {
  const { dimension, arrived, parts } = suspect;
  if (!arrived || isOneOf(NUMBERS, dimension) || dimension === "user") return undefined;
  if (!parts[0] || !hasTakenOver(suspect)) return undefined;
  const { stratum, test } = parts[0];
  const earlier = stratum.before.filter((call) => !test(call));
  // The one that ran last, not the one that ran longest.
  const latest = earlier.slice(-Math.min(MOST_LATEST_CALLS, Math.ceil(earlier.length / 10)));
  return commonValues(latest, (call) => valueIn(call, dimension)).find(isNamed);
}

async function compareSuspect(compare: Compare, suspect: Suspect, place: Narrowing): Promise<Comparison> {
  const { dimension, value, arrived } = suspect;
  if (isOneOf(NUMBERS, dimension)) return compare(place);
  if (arrived) return compare({ ...place, [dimension]: [value] }, place);
  if (dimension === "service" || dimension === "environment") return compare({ [dimension]: [value] });
  const own = { ...place, [dimension]: [value] };
  const comparison = await compare(own);
  return comparison.before.total >= LEAST_BASELINE_CALLS ? comparison : compare(own, place);
}

export async function claimsOf(suspects: Suspect[], cells: Cell[], compare: Compare): Promise<Claim[]> {
  const release = suspects.find(({ dimension, arrived }) => dimension === "release" && arrived);
  return await Promise.all(
    suspects.map(async (suspect) => {
      const { dimension, value, arrived } = suspect;
      const place = placeOf(badCallsOf(suspect), cells);
      const [comparison, whole] = await Promise.all([compareSuspect(compare, suspect, place), compare({})]);
      const claim = claimOf({
        unit: unitOf(whole.during.filter),
        suspect,
        place,
        release: arrived && suspect !== release ? release?.value : undefined,
        hasTakenOver: hasTakenOver(suspect),
        replaced: replacedBy(suspect),
        own: comparison.during,
        all: whole.during,
      });
      return { dimension, value, claim, ...comparison };
    }),
  );
}

/** Names the growing route by whatever sets it apart from the others. */
export async function mixClaims(mix: MixShift, cells: Cell[], rose: Narrowing, compare: Compare): Promise<Claim[]> {
  const { dimensions } = mix.cell;
  const telling = (["operation", "service", "environment"] as const).filter(
    (dimension) =>
      isNamed(dimensions[dimension]) && cells.some((cell) => cell.dimensions[dimension] !== dimensions[dimension]),
  );
  const [dimension] = telling;
  if (!dimension || dimensions.operation === null) return [];
  const value = dimensions[dimension] as string;
  const route = Object.fromEntries(telling.map((key) => [key, [dimensions[key] as string]]));
  const [comparison, own] = await Promise.all([compare(rose), compare(route)]);
  return [{ dimension, value, claim: mixClaim(dimension, value, mix, own), ...comparison }];
}
