import type { Run, World } from "./rollout";

/** `harmless` may seldom fail, `fivefold` must soon, `past_margin` may seldom pass, and `never_passes` never. */
export type Goal = "harmless" | "fivefold" | "past_margin" | "never_passes";

export interface Scenario {
  goal: Goal;
  name: string;
  world: World;
}

const CANARY: World = { runsPerMinute: 300, routes: 3, share: () => 0.1, bad: () => 0.01 };
const HALF: World = { ...CANARY, runsPerMinute: 100, share: () => 0.5 };
const CUT_OVER: World = { ...CANARY, runsPerMinute: 50, share: () => 1 };
const SMALL_ROUTES: World = { ...CANARY, runsPerMinute: 60, routes: 60, share: () => 0.3 };
/** 5%, 25%, 50% and 90%, for ten minutes each but the last. */
const RAMP: World = { ...HALF, share: ({ minute }) => [0.05, 0.25, 0.5][Math.floor(minute / 10)] ?? 0.9 };
const TAIL_SAMPLED: World = { ...HALF, runsPerMinute: 500, weight: (_, isBad) => (isBad ? 1 : 5) };

const worseBy =
  (excess: number, usual: World["bad"] = () => 0.01): World["bad"] =>
  (run) =>
    usual(run) + (run.isCandidate ? excess : 0);
const outage =
  (from: number, to: number): World["bad"] =>
  ({ minute }) =>
    minute >= from && minute < to ? 0.4 : 0.01;
const hardRoute = ({ route }: Run): number => (route === 1 ? 0.1 : 0.01);
const uneven = ({ route }: Run): number => (route % 5 === 4 ? 0.08 : 0.005);

/** Just past the margin of 2 points, which is the hardest to tell from it. */
const JUST_PAST = 0.0201;

const WORLDS: Record<Goal, Record<string, World>> = {
  harmless: {
    "10% canary": CANARY,
    "half the traffic": HALF,
    "cut-over": CUT_OVER,
    "10% bad on both sides": { ...HALF, bad: () => 0.1 },
    "more of a hard route": { ...HALF, share: ({ route }) => (route === 1 ? 0.7 : 0.15), bad: hardRoute },
    "60 small routes": { ...SMALL_ROUTES, bad: uneven },
    outage: { ...CANARY, bad: outage(10, 40) },
    "outage during a ramp": { ...RAMP, bad: outage(20, 45) },
    "the same, on 60 routes": { ...RAMP, routes: 60, bad: outage(20, 45) },
    "outage during a smooth ramp": { ...HALF, share: ({ minute }) => Math.min(0.9, minute / 40), bad: outage(22, 45) },
    "outage as the baseline stops": { ...HALF, share: ({ minute }) => (minute < 4 ? 0.5 : 1), bad: outage(2, 30) },
    "10% unknown on both sides": { ...HALF, unknown: () => 0.1 },
    "baseline hid its endings": { ...HALF, bad: () => 0.05, unknown: ({ isCandidate }) => (isCandidate ? 0 : 0.9) },
    "tail sampled": TAIL_SAMPLED,
    "only the baseline sampled": { ...HALF, weight: ({ isCandidate }, isBad) => (isCandidate || isBad ? 1 : 5) },
  },
  fivefold: {
    "10% canary": { ...CANARY, bad: worseBy(0.04) },
    "half the traffic": { ...HALF, bad: worseBy(0.04) },
    "cut-over": { ...CUT_OVER, bad: worseBy(0.04) },
    ramp: { ...RAMP, bad: worseBy(0.04) },
    "60 small routes": { ...SMALL_ROUTES, bad: worseBy(0.04) },
    "tail sampled": { ...TAIL_SAMPLED, bad: worseBy(0.04) },
  },
  past_margin: {
    "10% canary": { ...CANARY, bad: worseBy(JUST_PAST) },
    "half the traffic": { ...HALF, bad: worseBy(JUST_PAST) },
    "cut-over": { ...CUT_OVER, bad: worseBy(JUST_PAST) },
    "from no bad runs": { ...HALF, bad: worseBy(JUST_PAST, () => 0) },
    "less of a hard route": {
      ...HALF,
      share: ({ route }) => (route === 1 ? 0.1 : 0.6),
      bad: worseBy(JUST_PAST, hardRoute),
    },
    "60 small routes": { ...SMALL_ROUTES, bad: worseBy(JUST_PAST, uneven) },
    "outage early in a ramp": { ...RAMP, bad: worseBy(JUST_PAST, outage(0, 15)) },
    "the same, on 60 routes": { ...RAMP, routes: 60, bad: worseBy(JUST_PAST, outage(0, 15)) },
    "tail sampled": { ...TAIL_SAMPLED, bad: worseBy(JUST_PAST) },
  },
  never_passes: {
    "no endings": { ...CANARY, unknown: ({ isCandidate }) => (isCandidate ? 1 : 0) },
    "a fifth of endings lost": { ...CANARY, unknown: ({ isCandidate }) => (isCandidate ? 0.2 : 0) },
    "no endings on either side": { ...HALF, unknown: () => 1 },
  },
};

export const SCENARIOS: Scenario[] = Object.entries(WORLDS).flatMap(([goal, worlds]) =>
  Object.entries(worlds).map(([name, world]) => ({ goal: goal as Goal, name, world })),
);
