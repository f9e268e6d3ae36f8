// From counts of runs to what is judged and shown.
import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS } from "@/lib/base/time";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { UNKNOWN_ENDINGS } from "@/lib/model/unknown";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { BAD_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { intervalOf } from "@/lib/stats/interval";
import { sumOf } from "@/lib/stats/lists";
import { type Proportion, proportionOf, shareOf, weightsOf } from "@/lib/stats/proportion";
import { type Counted, weightOf } from "@/lib/stats/weights";
import type { Cell, Runs } from "./strata";
import type { Comparison, PerRun, Route, RouteDifference, RunRate, Side } from "./types";

export interface RunTally extends Counted, Route {
  /** Of the dimension that is compared by. */
  value: string;
  ending: RunEnding | null;
  bucket: Date;
}

export type Placed = RunTally & { environment: string | null };

/** One side's runs, and the filter that lists them. */
export interface Listed {
  value: string | null;
  tallies: RunTally[];
  filter: TraceFilter;
}

function routeKey({ service, operation }: Route): string {
  return `${service ?? ""}\0${operation ?? ""}`;
}

function shareEnding(tallies: readonly RunTally[], endings: readonly RunEnding[]): Proportion {
  return proportionOf(
    tallies.filter(({ ending }) => ending && endings.includes(ending)),
    tallies,
  );
}

export function badShare(tallies: readonly RunTally[]): Proportion {
  return shareEnding(tallies, BAD_ENDINGS);
}

export function onRoutesOf(own: readonly RunTally[], tallies: readonly RunTally[]): RunTally[] {
  const routes = new Set(own.map(routeKey));
  return tallies.filter((tally) => routes.has(routeKey(tally)));
}

/** The one that served most comes first. That goes by weight, and its count by what arrived. */
export function valuesOf(tallies: readonly RunTally[]): Comparison["values"] {
  return [...groupBy(tallies, ({ value }) => value)]
    .map(([value, own]) => ({ value, runs: totalOf(own), served: sumOf(own, weightOf) }))
    .sort((one, other) => other.served - one.served || one.value.localeCompare(other.value))
    .map(({ value, runs }) => ({ value, runs }));
}

/** The value that served most of the other runs on the candidate's routes, or else in its services. */
export function usualValue(tallies: readonly RunTally[], candidate: string): string | null {
  const own = tallies.filter(({ value }) => value === candidate);
  const others = tallies.filter(({ value }) => value !== candidate && value !== OVERFLOW_VALUE);
  for (const placeOf of [routeKey, ({ service }: Route) => service]) {
    const places = new Set(own.map(placeOf));
    const values = valuesOf(others.filter((tally) => places.has(placeOf(tally))));
    const usual = values.find(({ value }) => value !== NO_VALUE) ?? values[0];
    if (usual) return usual.value;
  }
  return null;
}

/** `tallies` are of the candidate and the baseline alone. */
export function cellsOf(tallies: readonly RunTally[], candidate: string): Cell[] {
  const runs = (own: RunTally[]): Runs => ({
    bad: badShare(own),
    unknown: shareEnding(own, UNKNOWN_ENDINGS),
  });
  return [...groupBy(tallies, routeKey)].flatMap(([route, onRoute]) =>
    [...groupBy(onRoute, ({ bucket }) => +bucket / MINUTE_MS)].map(([minute, own]) => ({
      route,
      minute,
      candidate: runs(own.filter(({ value }) => value === candidate)),
      baseline: runs(own.filter(({ value }) => value !== candidate)),
    })),
  );
}

function rateOf(tallies: RunTally[], filter: TraceFilter, endings: readonly RunEnding[]): RunRate {
  const rate = shareEnding(tallies, endings);
  const ending: TraceFilter["ending"] = endings === BAD_ENDINGS ? ["bad"] : [...endings];
  return { ...rate, interval: intervalOf(rate), filter: { ...filter, ending } };
}

export function sideOf({ value, tallies, filter }: Listed, endings: RunEnding[], perRun: PerRun): Side {
  return {
    value,
    runs: sumOf(tallies, ({ count }) => count),
    filter,
    bad: rateOf(tallies, filter, BAD_ENDINGS),
    unknown: rateOf(tallies, filter, UNKNOWN_ENDINGS),
    endings: endings.map((ending) => ({ ending, ...rateOf(tallies, filter, [ending]) })),
    perRun,
  };
}

/** Each side's environments, where most of one side's runs were in some that the other did not run in. */
export function differingEnvironments(
  ...sides: [Placed[], Placed[]]
): [candidate: string[], baseline: string[]] | undefined {
  const namesOf = (side: Placed[]): string[] =>
    [...new Set(side.map(({ environment }) => environment ?? NO_VALUE))].sort();
  const [own, other] = [namesOf(sides[0]), namesOf(sides[1])];
  const isApart = (side: Placed[], names: string[]): boolean =>
    shareOf(
      proportionOf(
        side.filter(({ environment }) => !names.includes(environment ?? NO_VALUE)),
        side,
      ),
    ) > 0.5;
  return isApart(sides[0], other) || isApart(sides[1], own) ? [own, other] : undefined;
}

/** Each of the candidate's routes, first the one whose difference comes to most runs. */
export function routesOf(candidate: Listed, baseline: Listed): RouteDifference[] {
  const others = groupBy(baseline.tallies, routeKey);
  const size = (route: RouteDifference): number =>
    Math.abs(shareOf(route.candidate) - shareOf(route.baseline)) * weightsOf(route.candidate).total;
  return [...groupBy(candidate.tallies, routeKey)]
    .map(([key, own]) => {
      const [{ service, operation }] = own;
      const place = { service: [service ?? NO_VALUE], operation: [operation ?? NO_VALUE] };
      return {
        service,
        operation,
        candidate: rateOf(own, { ...candidate.filter, ...place }, BAD_ENDINGS),
        baseline: rateOf(others.get(key) ?? [], { ...baseline.filter, ...place }, BAD_ENDINGS),
      };
    })
    .sort((one, other) => size(other) - size(one) || routeKey(one).localeCompare(routeKey(other)));
}
