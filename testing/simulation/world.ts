import { DAY_MS, HOUR_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import type { RunEnding } from "@/lib/outcome/endings";

export const MODELS = {
  "gpt-large": "openai",
  "gpt-small": "openai",
  "claude-large": "anthropic",
  "claude-small": "anthropic",
  "mistral-large": "mistral",
  "mistral-small": "mistral",
};
export type SimulatedModel = keyof typeof MODELS;

/** What an application's requests are like. Agents are asked about by their calls, and by how their runs ended. */
export const SHAPES = ["one-call", "several-calls", "agent-calls", "agent-runs", "ids-in-names"] as const;
export type Shape = (typeof SHAPES)[number];

/** A call that a request makes beside its main one, such as for a title, or an agent's step. */
export interface OtherCall {
  /** The route's usual one when unset. */
  model?: SimulatedModel;
  maxTokens: number;
  inputTokens: number;
  outputTokens: number;
  risk: number;
  chance: number;
  mostTimes: number;
  comesFirst: boolean;
}

export interface SimulatedRoute {
  service: string;
  operation: string;
  /** Of all calls. */
  share: number;
  peakHour: number;
  /** How far its traffic swings over a day, from 0 to 1. */
  swing: number;
  risk: number;
  models: [usual: SimulatedModel, other: SimulatedModel];
  usualModelShare: number;
  maxTokens: number;
  inputTokens: number;
  /** A harmless new prompt version and a harmless higher limit, which may lie in the future. */
  newPromptMs: number;
  higherLimitMs: number;
  others: OtherCall[];
  /** Each request's name ends with an id. */
  hasIds?: boolean;
  /** How its runs end when they go wrong before their answer. */
  badEnding?: RunEnding;
}

/** An application and its users, with everything that goes on in it on a day when nothing is wrong. */
export interface World {
  random: Random;
  shape: Shape;
  fromMs: number;
  nowMs: number;
  callsPerHour: number;
  routes: SimulatedRoute[];
  /** When each service had a harmless release. */
  releases: Record<string, number[]>;
  users: number;
  stagingShare: number;
  /** The standard deviation of the logarithm of a route's rate, as it drifts from hour to hour. */
  wander: number;
  /** How far every rate swings over a day. */
  rateSwing: number;
  burstsPerDay: number;
  surge: { fromMs: number; toMs: number; times: number } | null;
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[random.integer(0, items.length - 1)];
}

export function between(random: Random, least: number, most: number): number {
  return least + (most - least) * random.fraction();
}

/** As likely in each order of magnitude. */
export function spread(random: Random, least: number, most: number): number {
  return least * (most / least) ** random.fraction();
}

function makeRoute(random: Random, service: string, operation: string, fromMs: number, nowMs: number): SimulatedRoute {
  const usual = pick(random, Object.keys(MODELS) as SimulatedModel[]);
  const others = (Object.keys(MODELS) as SimulatedModel[]).filter((model) => model !== usual);
  const isNightly = random.chance(0.1);
  return {
    service,
    operation,
    share: random.around(1, 0.8),
    peakHour: isNightly ? between(random, 1, 4) : between(random, 12, 17),
    swing: isNightly ? 0.9 : between(random, 0.2, 0.7),
    risk: random.chance(0.1) ? between(random, 0.08, 0.2) : spread(random, 0.002, 0.04),
    models: [usual, pick(random, others)],
    usualModelShare: between(random, 0.55, 0.92),
    maxTokens: pick(random, [256, 512, 1024, 1024, 2048, 4096]),
    inputTokens: spread(random, 300, 8000),
    newPromptMs: between(random, fromMs, nowMs + 6 * DAY_MS),
    higherLimitMs: between(random, fromMs, nowMs + 20 * DAY_MS),
    others: [],
  };
}

/** It may share the main call's model, limit or size of input, or have the limit that the main call is lowered to. */
function makeOther(random: Random, route: SimulatedRoute, isStep: boolean): OtherCall {
  const maxTokens = pick(random, [isStep ? 4096 : 32, route.maxTokens / 4, route.maxTokens / 2, route.maxTokens]);
  return {
    model: random.chance(0.5) ? undefined : pick(random, Object.keys(MODELS) as SimulatedModel[]),
    maxTokens,
    inputTokens: route.inputTokens * (random.chance(0.5) ? 1 : spread(random, 0.03, 0.5)),
    outputTokens: spread(random, 8, maxTokens / 4),
    risk: spread(random, 0.0002, 0.004),
    chance: isStep || random.chance(0.6) ? 1 : between(random, 0.2, 0.8),
    mostTimes: isStep ? random.integer(2, 8) : 1,
    comesFirst: isStep || random.chance(0.5),
  };
}

function shaped(random: Random, route: SimulatedRoute, shape: Shape): SimulatedRoute {
  if (shape === "one-call") return route;
  if (shape === "ids-in-names") return { ...route, hasIds: random.chance(0.5) };
  if (shape === "several-calls") {
    return { ...route, others: Array.from({ length: random.integer(1, 2) }, () => makeOther(random, route, false)) };
  }
  const badEnding = pick(random, ["step_limit", "failed", "truncated"] as const);
  return { ...route, badEnding, others: [makeOther(random, route, true)] };
}

/** A quarter of the worlds are a few hundred calls in two or three hours, a quarter have one day's past, and the rest three. */
export function makeWorld(seed: string, nowMs: number, mostCallsPerDay: number, shape: Shape): World {
  const random = new Random(seed);
  const size = pick(random, ["hours", "day", "days", "days"] as const);
  const spanMs = { hours: between(random, 2, 3) * HOUR_MS, day: DAY_MS, days: 3 * DAY_MS }[size];
  const fromMs = nowMs - spanMs;
  const callsPerHour = size === "hours" ? spread(random, 200, 700) : spread(random, 2000, mostCallsPerDay) / 24;
  const services = Array.from({ length: random.integer(1, size === "hours" ? 2 : 5) }, (_, at) => `service-${at}`);
  const routes = services.flatMap((service, at) =>
    Array.from({ length: random.integer(2, size === "hours" ? 3 : 6) }, (_, own) =>
      shaped(random, makeRoute(random, service, `route-${at}-${own}`, fromMs, nowMs), shape),
    ),
  );
  const total = routes.reduce((sum, route) => sum + route.share, 0);
  const surgeMs = between(random, Math.max(fromMs, nowMs - DAY_MS), nowMs);
  const releaseTimes = (): number[] =>
    Array.from({ length: random.poisson(1 + spanMs / DAY_MS) }, () => between(random, fromMs, nowMs));
  return {
    random,
    shape,
    fromMs,
    nowMs,
    callsPerHour,
    routes: routes.map((route) => ({ ...route, share: route.share / total })),
    releases: Object.fromEntries(services.map((service) => [service, releaseTimes()])),
    users: Math.round(spread(random, 40, 100_000)),
    stagingShare: random.chance(0.3) ? 0.04 : 0,
    wander: between(random, 0.05, 0.3),
    rateSwing: between(random, 0, 0.3),
    burstsPerDay: random.chance(0.7) ? between(random, 1, 10) : 0,
    surge: random.chance(0.35)
      ? { fromMs: surgeMs, toMs: surgeMs + spread(random, 0.3, 3) * HOUR_MS, times: between(random, 2, 6) }
      : null,
  };
}
