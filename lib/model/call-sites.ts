import { groupBy } from "@/lib/base/group-by";
import { bestOf } from "@/lib/stats/lists";
import { weightOfAll } from "@/lib/stats/weights";

// One route often makes several different calls: a summary and its title, an agent's steps and its answer. Their span
// names are often equal and their order shifts, so they are told apart by what they ask for and how large they are.

/** What tells calls apart. */
export interface CallShape {
  release: string | null;
  model: string | null;
  limit: number | null;
  input: number | null;
  output: number | null;
}

/** Calls are compared only with this many neighbours of their release, so that a change over time parts nothing. */
const NEIGHBOURS = 60;
/** A site has this many calls among both the earliest and the latest. What came or went is a suspect, and no site. */
const [LEAST_CALLS, MOST_AT_EDGE] = [3, 150];
const MOST_DEPTH = 3;
const NO_LIMIT = 2 ** 15;
/** Sizes are cut at each power of this. */
const SIZE_STEP = 1.5;
/** Sizes overlap and grow, so a model that parts calls about as well is the safer sign. */
const MODEL_LEAD = 0.05;
/** A limit marks a site only while its share of the calls moves by less than this. Otherwise a site's limit changed. */
const STEADY = 0.1;

/** Undefined where the call does not say, as a failed one has no size. */
type Sign = (call: CallShape) => boolean | undefined;

/** Two sites differ by at least `factor` in one of these, and that is at least `share` of how much it varies. */
const DIFFERENCES = {
  limit: { read: ({ limit }: CallShape) => limit || NO_LIMIT, factor: 1.4, share: 0.6 },
  input: { read: ({ input }: CallShape) => input, factor: 3, share: 0.8 },
};

interface Measured {
  call: CallShape;
  log: number;
}

/** The earliest calls and the latest. */
function edgesOf(calls: CallShape[]): [CallShape[], CallShape[]] {
  const edge = Math.min(MOST_AT_EDGE, calls.length >> 2);
  return [calls.slice(0, edge), calls.slice(calls.length - edge)];
}

function steadyLimits(calls: CallShape[]): (number | null)[] {
  const [earliest, latest] = edgesOf(calls);
  const shares = sharesOf(latest);
  return [...sharesOf(earliest)]
    .filter(([limit, share]) => share > STEADY && Math.abs(share - (shares.get(limit) ?? 0)) < STEADY)
    .map(([limit]) => limit);
}

function signsOf(calls: CallShape[]): { by: keyof CallShape; sign: Sign }[] {
  const models = [...groupBy(calls, ({ model }) => model)].filter(([, own]) => own.length >= 2 * LEAST_CALLS);
  const sizes = (["output", "input"] as const).flatMap((by) => {
    const powers = new Set(calls.map((call) => Math.floor(Math.log(call[by] || 1) / Math.log(SIZE_STEP))));
    return [...powers]
      .sort((one, other) => one - other)
      .slice(1)
      .map((power) => SIZE_STEP ** power)
      .map((cut) => ({ by, sign: (call: CallShape) => (call[by] ? call[by] >= cut : undefined) }));
  });
  return [
    ...models.map(([one]) => ({ by: "model" as const, sign: ({ model }: CallShape) => model === one })),
    ...steadyLimits(calls).map((one) => ({ by: "limit" as const, sign: ({ limit }: CallShape) => limit === one })),
    ...sizes,
  ];
}

function neighbourhoods(calls: CallShape[], read: (call: CallShape) => number | null): Measured[][] {
  const known = calls.filter(read).map((call) => ({ call, log: Math.log(read(call) as number) }));
  return [...groupBy(known, ({ call }) => call.release).values()]
    .flatMap((own) =>
      Array.from({ length: Math.ceil(own.length / NEIGHBOURS) }, (_, at) =>
        own.slice(at * NEIGHBOURS, (at + 1) * NEIGHBOURS),
      ),
    )
    .filter((near) => near.some(({ log }) => log !== near[0]?.log));
}

/** The share of the variance among neighbours that lies between a sign's two sides, and the factor between them. */
function contrast(groups: Measured[][], sign: Sign): { share: number; factor: number } {
  let [gaps, weights, variance] = [0, 0, 0];
  for (const near of groups) {
    let [count, sum, squares, inside, sumInside] = [0, 0, 0, 0, 0];
    for (const { call, log } of near) {
      const side = sign(call);
      if (side === undefined) continue;
      count++;
      sum += log;
      squares += log * log;
      inside += Number(side);
      if (side) sumInside += log;
    }
    if (count === 0) continue;
    variance += squares - (sum * sum) / count;
    gaps += sumInside - (inside * sum) / count;
    weights += (inside * (count - inside)) / count;
  }
  if (weights < LEAST_CALLS) return { share: 0, factor: 1 };
  return { share: (gaps * gaps) / weights / variance, factor: Math.exp(Math.abs(gaps / weights)) };
}

function lasts(calls: CallShape[], sign: Sign): boolean {
  return edgesOf(calls.filter((call) => sign(call) !== undefined)).every((some) => {
    const inside = some.filter(sign).length;
    return Math.min(inside, some.length - inside) >= LEAST_CALLS;
  });
}

function clearestSign(calls: CallShape[]): Sign | undefined {
  const signs = signsOf(calls);
  const clear = Object.entries(DIFFERENCES).flatMap(([key, least]) => {
    const groups = neighbourhoods(calls, least.read);
    return signs.flatMap(({ by, sign }) => {
      if (by === key) return [];
      const { share, factor } = contrast(groups, sign);
      const isClear = share >= least.share && factor >= least.factor && lasts(calls, sign);
      return isClear ? [{ sign, score: share + (by === "model" ? MODEL_LEAD : 0) }] : [];
    });
  });
  return bestOf(clear, ({ score }) => score)?.sign;
}

/** From one route's calls in order of time, a function that gives the calls from one place in the code one key. */
export function callSites(calls: CallShape[], depth = MOST_DEPTH): (call: CallShape) => string {
  const sign = depth > 0 && clearestSign(calls);
  if (!sign) return () => "";
  const known = calls.filter((call) => sign(call) !== undefined);
  const usualSides = new Map(
    [...groupBy(known, ({ limit }) => limit)].map(([limit, own]) => [limit, own.filter(sign).length > own.length / 2]),
  );
  const sideOf = (call: CallShape): boolean => sign(call) ?? usualSides.get(call.limit) ?? true;
  const [inside, outside] = [calls.filter(sideOf), calls.filter((call) => !sideOf(call))];
  const [siteInside, siteOutside] = [callSites(inside, depth - 1), callSites(outside, depth - 1)];
  return (call) => (sideOf(call) ? `1${siteInside(call)}` : `0${siteOutside(call)}`);
}

/** A limit is gone when its share fell to this part of what it was, and this many calls with it are missing. */
const [GONE, LEAST_MISSING] = [0.1, 6];

export interface Limited extends Pick<CallShape, "limit"> {
  weight?: number;
}

export interface LimitShift {
  from: number | null;
  to: number | null;
  /** The share of the calls that the earlier limit lost. */
  share: number;
  isGone: boolean;
}

function sharesOf(calls: Limited[]): Map<number | null, number> {
  const all = weightOfAll(calls);
  return new Map([...groupBy(calls, ({ limit }) => limit)].map(([limit, own]) => [limit, weightOfAll(own) / all]));
}

/** The limits that lost and gained the most calls. This holds even among sites that nothing tells apart. */
export function limitShift(earlier: Limited[], later: Limited[]): LimitShift | undefined {
  const [was, is] = [sharesOf(earlier), sharesOf(later)];
  const gain = (limit: number | null): number => (is.get(limit) ?? 0) - (was.get(limit) ?? 0);
  const [from, to] = [bestOf(was.keys(), (limit) => -gain(limit)), bestOf(is.keys(), gain)];
  if (from === undefined || to === undefined || from === to) return undefined;
  const share = -gain(from);
  const isMissed = share * Math.min(earlier.length, later.length) >= LEAST_MISSING;
  const isGone = isMissed && (is.get(from) ?? 0) <= GONE * (was.get(from) as number);
  if (!isGone) return { from, to, share, isGone };
  // Another limit may have taken its place shortly before, and gone in turn.
  const left = earlier.findLastIndex(({ limit }) => limit === from) + 1;
  const beside = sharesOf(earlier.slice(0, left));
  const heirs = earlier.slice(left).filter(({ limit }) => !beside.has(limit) && !is.has(limit));
  return { from: heirs.length >= LEAST_CALLS ? (heirs.at(-1) as Limited).limit : from, to, share, isGone };
}
