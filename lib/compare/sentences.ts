import { closestMatch } from "leven";
import { formatCount, formatNumber } from "@/lib/base/format";
import { filterParams, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { termsOf } from "@/lib/model/filter-terms";
import { attributeKeyOf, isOwnName } from "@/lib/model/own-dimensions";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { ENDING_INFO, isBadEnding, type RunEnding } from "@/lib/outcome/endings";
import { compareRates } from "@/lib/stats/compare";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { formatProportion, formatShare, type Proportion, shareOf } from "@/lib/stats/proportion";
import type { Doubt } from "./doubts";
import { routeLabel } from "./figures";
import { LEAST_RUNS } from "./judge";
import type { Comparison, Reason, RouteDifference, Side } from "./types";

/** With all the candidate's routes, and all values. */
export type Findings = Omit<Comparison, "sentence" | "notes">;

const MOST_NAMED = 8;
/** They are neither bad nor unknown, so the verdict is blind to them. */
const NEUTRAL_ENDINGS: RunEnding[] = ["cancelled", "waiting", "guardrail"];

/** A difference of rates: "2 points". */
function formatPoints(difference: number): string {
  const points = Number((difference * 100).toPrecision(Math.abs(difference) < 0.1 ? 2 : 3));
  return `${points} ${points === 1 ? "point" : "points"}`;
}

function listed(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${formatNumber(more)} more` : "");
}

function nounOf({ by }: Findings): string {
  return by === "prompt_version" ? "prompt version" : by;
}

function noRunsOf(findings: Findings, { value }: Side): string {
  const names = findings.values.map((one) => one.value).filter((name) => name !== NO_VALUE);
  if (names.includes(OVERFLOW_VALUE) && !names.includes(`${value}`))
    return `The ${nounOf(findings)} has too many values. Its latest are counted together as ${OVERFLOW_VALUE}, so any runs of ${value} cannot be told apart.`;
  const isNarrowed = termsOf(findings.filter).length > 0;
  const missing = `No finished run ${isNarrowed ? "under this filter" : "in this range"} has the ${nounOf(findings)} ${value}.`;
  if (names.length === 0) return findings.values.length > 0 ? `${missing} None has any.` : missing;
  const near = closestMatch(`${value}`.slice(0, 100), names.slice(0, 1000), { maxDistance: 2 });
  return `${missing} Those with runs: ${listed(near ? [near, ...names.filter((name) => name !== near)] : names)}.`;
}

function bothRates({ candidate, baseline }: Findings, key: "bad" | "unknown"): string {
  return `${formatProportion(candidate[key])} against ${formatProportion(baseline[key])}`;
}

function newRoutes({ routes }: Findings): RouteDifference[] {
  return routes.filter(({ baseline }) => baseline.total === 0);
}

/** With its service, where the candidate runs in several. */
function routeName({ routes }: Findings, route: RouteDifference): string {
  const isAmbiguous = routes.some(({ service }) => service !== route.service);
  return isAmbiguous ? routeLabel(route) : (route.operation ?? route.service ?? NO_VALUE);
}

function rateOfEnding({ endings }: Side, ending: RunEnding): Proportion {
  return endings.find((one) => one.ending === ending) ?? { bad: 0, total: 0 };
}

function worse(findings: Findings): string {
  const { candidate, baseline, routes } = findings;
  const rise = bestOf(
    candidate.endings.filter(({ ending }) => isBadEnding(ending)),
    (rate) => shareOf(rate) - shareOf(rateOfEnding(baseline, rate.ending)),
  );
  const route = routes.find((one) => one.baseline.total > 0 && shareOf(one.candidate) > shareOf(one.baseline));
  const where = route && routes.length > 1 ? ` The route that suffers most is ${routeName(findings, route)}.` : "";
  const what = rise ? ` The ending that rose most is ${ENDING_INFO[rise.ending].label}.` : "";
  return `${candidate.value} is worse than ${baseline.value}: ${bothRates(findings, "bad")} of runs ended badly.${what}${where}`;
}

function tooFewRuns(findings: Findings): string {
  const { candidate, baseline, difference, margin } = findings;
  const start = `Too few runs to tell ${candidate.value} from ${baseline.value}: ${bothRates(findings, "bad")} ended badly.`;
  if (difference && difference.atMost > margin) {
    return `${start} It may be up to ${formatPoints(difference.atMost)} worse, and the margin is ${formatPoints(margin)}.`;
  }
  if (Math.min(candidate.runs, baseline.runs) < LEAST_RUNS || candidate.unknown.bad === 0) {
    return `${start} A pass takes ${LEAST_RUNS} runs of each on the same routes.`;
  }
  return `${start} That is within the margin, but unknown endings may still hide more.`;
}

function doubted({ candidate, baseline }: Findings, { reason, name, ...rates }: Doubt): string {
  const both = `${formatProportion(rates.candidate)} against ${formatProportion(rates.other)} of runs ended badly`;
  return reason === "one_service_worse"
    ? `${candidate.value} cannot pass: in the service ${name} it is worse than ${baseline.value}, where ${both}. Filter by service to judge each.`
    : `${baseline.value} has most runs, but the better ${name} had replaced it, and ${candidate.value} does not pass against that: ${both}. Give ${name} as the baseline.`;
}

const SENTENCES: Record<Exclude<Reason, Doubt["reason"]>, (findings: Findings) => string> = {
  within_margin: (findings) =>
    `${findings.candidate.value} is no more than ${formatPoints(findings.margin)} worse than ${findings.baseline.value}: ${bothRates(findings, "bad")} of runs ended badly.`,
  worse,
  no_runs: (findings) => noRunsOf(findings, findings.candidate),
  no_baseline: (findings) =>
    findings.baseline.value === null
      ? `No other ${nounOf(findings)} has runs in the services of ${findings.candidate.value} in this range. Widen the range to take in the one before it.`
      : noRunsOf(findings, findings.baseline),
  no_common_route: ({ candidate, baseline }) =>
    `${candidate.value} and ${baseline.value} served no route in common, so their runs cannot be compared.`,
  unknown_endings: (findings) =>
    `Too many runs of ${findings.candidate.value} do not say how they ended: ${bothRates(findings, "unknown")} for ${findings.baseline.value}. Unknown endings never pass.`,
  new_route: (findings) => {
    const route = bestOf(newRoutes(findings), ({ candidate }) => candidate.interval.low) as RouteDifference;
    return `${findings.candidate.value} cannot pass: ${formatProportion(route.candidate)} of its runs of ${routeName(findings, route)} ended badly, and ${findings.baseline.value} has none to compare them with.`;
  },
  rose_later: (findings) =>
    `${findings.candidate.value} is worse than ${findings.baseline.value} only where it ran alone, which an outage could explain: ${bothRates(findings, "bad")} of runs ended badly. Give ${findings.baseline.value} some traffic to tell.`,
  too_few_runs: tooFewRuns,
};

/** A flag's bare `true`, or "(none)", would not read as the subject of a sentence. */
function withNames(findings: Findings): Findings {
  const { by, candidate, baseline, basis } = findings;
  const noun = isOwnName(by) ? attributeKeyOf(by) : nounOf(findings);
  const named = (side: Side): Side => {
    if (side.value === NO_VALUE) return { ...side, value: `"no ${noun}"` };
    return isOwnName(by) ? { ...side, value: `${noun}=${side.value}` } : side;
  };
  return basis ? { ...findings, candidate: named(candidate), baseline: named(baseline) } : findings;
}

export function sentenceOf(findings: Findings, doubt?: Doubt): string {
  const named = withNames(findings);
  return doubt ? doubted(named, doubt) : SENTENCES[findings.reason as keyof typeof SENTENCES](named);
}

function notesOnRoutes(findings: Findings): (string | false)[] {
  const { candidate, baseline, routes, difference } = findings;
  const fresh = newRoutes(findings);
  const services = [...new Set(routes.map(({ service }) => service ?? NO_VALUE))].sort();
  const plain = shareOf(candidate.bad) - shareOf(baseline.bad);
  const like = difference?.estimate ?? plain;
  return [
    Math.abs(like - plain) >= 0.01 &&
      `The two ran on different routes or at different times. Like for like, ${candidate.value} is ${formatPoints(Math.abs(like))} ${like > 0 ? "worse" : "better"}.`,
    fresh.length > 0 &&
      `${baseline.value} has no runs of ${listed(fresh.map((route) => routeName(findings, route)))}. Each bad one of ${candidate.value}'s ${formatCount(
        sumOf(fresh, (route) => route.candidate.total),
        "run",
      )} there counts against a pass.`,
    findings.by === "release" &&
      services.length > 1 &&
      `${candidate.value} is a release of several services: ${listed(services)}. Filter by service to judge one.`,
  ];
}

function notesOnEndings({ candidate, baseline, reason }: Findings): (string | false)[] {
  const isWorthSaying = Math.max(shareOf(candidate.unknown), shareOf(baseline.unknown)) >= 0.01;
  return [
    isWorthSaying &&
      reason !== "unknown_endings" &&
      `The ending is unknown for ${formatShare(candidate.unknown)} of ${candidate.value}'s runs and ${formatShare(baseline.unknown)} of ${baseline.value}'s. A pass must also hold with those counted as bad, but cannot see a change among them.`,
    ...NEUTRAL_ENDINGS.map((ending) => {
      const [own, other] = [rateOfEnding(candidate, ending), rateOfEnding(baseline, ending)];
      return (
        compareRates(own, other, { evidence: 6, leastFactor: 1.5 }) === "higher" &&
        `The ending ${ENDING_INFO[ending].label} rose from ${formatShare(other)} to ${formatShare(own)}. It does not count as bad.`
      );
    }),
  ];
}

/** `retried` are the calls of a candidate model that failed and were made again. */
export function notesOf(
  found: Findings,
  asked: TraceFilter,
  retried: number,
  environments?: [candidate: string[], baseline: string[]],
): string[] {
  const findings = withNames(found);
  const { candidate, baseline, basis } = findings;
  const applied = filterParams(findings.filter);
  const dropped = [...new Set(filterParams(asked).keys())].filter((key) => !applied.has(key));
  return [
    dropped.length > 0 && `The filter on ${listed(dropped)} was left out, since it would bias the comparison.`,
    basis === "before_after" &&
      `${candidate.value} mostly ran without ${baseline.value} beside it, so each route is compared with the runs of ${baseline.value} nearest in time. Whatever else changed between them, such as an outage, counts too.`,
    ...(basis ? [...notesOnRoutes(findings), ...notesOnEndings(findings)] : []),
    basis !== null &&
      environments !== undefined &&
      `${candidate.value} ran in ${listed(environments[0])}, and ${baseline.value} in ${listed(environments[1])}. Whatever differs between environments counts too: filter by one to leave that out.`,
    retried > 0 &&
      `A retry repaired ${formatCount(retried, "call")} to ${candidate.value}. A run counts for the model of its last call, so those that fell back to another model are not among its runs.`,
    Boolean(candidate.bad.weighted ?? baseline.bad.weighted) &&
      "Runs were sampled, so rates are estimates. Counts are of the runs that arrived.",
  ].filter((note) => note !== false);
}
