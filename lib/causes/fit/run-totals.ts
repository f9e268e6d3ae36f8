import { formatCount, formatEstimate, formatMoney, formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import type { Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { isBadEnding } from "@/lib/outcome/endings";
import type { TroubleMark } from "@/lib/outcome/names";
import { type Spending, spendOf } from "@/lib/prices/cost";
import { compareRates, evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { formatProportion, type Proportion, proportionOf, remainder, weightsOf } from "@/lib/stats/proportion";
import { type Counted, weightOf } from "@/lib/stats/weights";
import { has } from "./measures";
import type { Diagnosis, Figure } from "./types";

// What the exact counts of an operation's finished runs say of a mark.

/** The likeliest culprit first, since a release carries the other two. */
const ORIGINS = [
  ["prompt_version", "prompt version"],
  ["model", "model"],
  ["release", "release"],
] as const;

export const TOTALS_BY = ["ending", "outcomes", "prompt_version", "model", "release"] as const;
export type RunTally = Pick<Series, (typeof TOTALS_BY)[number]> & Spending & Counted;

const NEARLY_ALL = 0.9;
const CLEARLY_HIGHER = { evidence: 7, leastFactor: 3, leastBad: 3 };

const countOf = (tallies: RunTally[]): number => sumOf(tallies, ({ count }) => count);

function rateOf(tallies: RunTally[], mark: TroubleMark): Proportion {
  return proportionOf(
    tallies.filter((tally) => has(tally, mark)),
    tallies,
  );
}

/** The prompt version, model or release that has nearly all of them, where enough other runs have not. */
export function confinement(tallies: RunTally[], mark: TroubleMark): Diagnosis | undefined {
  const found = ORIGINS.flatMap(([key, name]) => {
    // Runs without a value may be another kind of run altogether.
    const known = tallies.filter((tally) => tally[key] !== null);
    const groups = [...groupBy(known, (tally) => tally[key] ?? "")];
    const top = bestOf(groups, ([, group]) => weightsOf(rateOf(group, mark)).bad);
    if (!top) return [];
    const inside = rateOf(top[1], mark);
    const outside = remainder(rateOf(known, mark), inside);
    const holds =
      weightsOf(inside).bad >= NEARLY_ALL * weightsOf(rateOf(tallies, mark)).bad &&
      compareRates(inside, outside, CLEARLY_HIGHER) === "higher";
    return holds ? [{ key, name, value: top[0], inside, outside }] : [];
  });
  const best = bestOf(found, ({ inside, outside }) => evidenceOfHigher(inside, outside));
  if (!best) return undefined;
  const { key, name, value, inside, outside } = best;
  const also = found.filter((other) => other !== best).map((other) => `${other.name} ${other.value}`);
  return {
    kind: "confined",
    fix: "roll-back",
    title: `${outside.bad === 0 ? "All" : "Nearly all"} are on ${name} ${value}`,
    detail: `It happens in ${formatProportion(inside)} of the runs there, and in ${formatProportion(outside)} of the others.${also.length > 0 ? ` They also share ${also.join(" and ")}.` : ""}`,
    link: { label: "See them", filter: { ending: ["any"], outcome: [mark], [key]: [value] } },
  };
}

/** Money where every token has a price, else tokens. */
function spentBy(tallies: RunTally[]): string | undefined {
  const { usd, tokens, unpricedTokens, estimated } = spendOf(tallies);
  if (tokens === 0) return undefined;
  return formatEstimate(unpricedTokens === 0 ? formatMoney(usd) : formatCount(tokens, "token"), estimated);
}

/** In tokens, since most runs cost less than a cent. */
function usedByEach(tallies: RunTally[]): string | undefined {
  const { tokens } = spendOf(tallies);
  return tokens === 0 ? undefined : formatCount(Math.round(tokens / sumOf(tallies, weightOf)), "token");
}

/** Each with the filter that lists the runs behind it. */
export function runFigures(tallies: RunTally[], mark: TroubleMark): Figure[] {
  const marked = tallies.filter((tally) => has(tally, mark));
  if (marked.length === 0) return [];
  const listing = (ending: TraceFilter["ending"][number]): Partial<TraceFilter> => ({
    ending: [ending],
    outcome: [mark],
  });
  const count = (some: RunTally[]): string => formatNumber(countOf(some));
  const sound = tallies.filter((tally) => tally.ending === "answered" && has(tally, "ok"));
  const figures: [string, string | undefined, Partial<TraceFilter>][] = [
    ["Finished runs", count(marked), listing("any")],
    ["Got past it", count(marked.filter(({ ending }) => ending === "answered")), listing("answered")],
    ["Ended badly", count(marked.filter(({ ending }) => isBadEnding(ending))), listing("bad")],
    ["They cost", spentBy(marked), listing("any")],
    ["Per run", usedByEach(marked), listing("any")],
    ["Per run without trouble", usedByEach(sound), { ending: ["answered"], outcome: ["ok"] }],
  ];
  return figures.flatMap(([label, value, filter]) => (value ? [{ label, value, filter }] : []));
}
