import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import type { FindingDimension } from "@/lib/changes/types";
import type { Random } from "@/lib/demo/random";
import type { RunEnding } from "@/lib/outcome/endings";
import { otherCalls, runOf } from "./requests";
import { between, pick, type SimulatedModel, type SimulatedRoute, spread, type World } from "./world";

export interface SimulatedCall {
  startMs: number;
  route: SimulatedRoute;
  environment: string;
  release: string;
  promptVersion: string;
  model: SimulatedModel;
  user: string;
  maxTokens: number;
  inputTokens: number;
  /** Unless it is cut off. */
  outputTokens?: number;
  /** Where it was sampled. */
  weight?: number;
  /** What ends its operation's name. */
  id?: string;
  /** Where it stands for a run. */
  ending?: RunEnding;
  firstModel?: SimulatedModel;
  /** Its chance of being cut off. */
  risk: number;
  bad: boolean;
}

/** What an incident does to the traffic. */
export interface Tampering {
  dimension?: FindingDimension;
  change?(call: SimulatedCall): void;
  /** It reaches every call to a model, and not only each request's main one. */
  isOfModel?: boolean;
  /** Multiplies a route's traffic. */
  load?(route: SimulatedRoute, atMs: number): number;
}

const WANDER_MEMORY_MINUTES = 120;
/** These incidents cut off a run's answer. The others stop it on the way. */
const OF_THE_ANSWER: Tampering["dimension"][] = ["max_tokens", "model", "provider"];

function normal(random: Random): number {
  return Math.log(random.around(1, 1));
}

function poisson(random: Random, mean: number): number {
  return mean < 50 ? random.poisson(mean) : Math.round(mean + Math.sqrt(mean) * normal(random));
}

function cycle(atMs: number, peakHour: number, swing: number): number {
  return 1 + swing * Math.cos((2 * Math.PI * (atMs - peakHour * HOUR_MS)) / DAY_MS);
}

/** A route's expected calls in the minute. */
export function callsPerMinute({ callsPerHour, surge }: World, route: SimulatedRoute, atMs: number): number {
  const surging = surge && atMs >= surge.fromMs && atMs < surge.toMs;
  return (callsPerHour / 60) * route.share * cycle(atMs, route.peakHour, route.swing) * (surging ? surge.times : 1);
}

function makeCall(world: World, route: SimulatedRoute, startMs: number, drift: number): SimulatedCall {
  const { random } = world;
  // A few heavy users and a long tail, some of them unluckier than others.
  const user = Math.floor(world.users * random.fraction() ** 3);
  const luck = Math.exp(((user * 0.618034) % 1) * 1.6 - 0.9);
  const isStaging = random.chance(world.stagingShare);
  const size = random.around(1, 0.5);
  return {
    startMs,
    route,
    environment: isStaging ? "staging" : "production",
    release: `v${world.releases[route.service].filter((atMs) => atMs <= startMs).length + 1}`,
    promptVersion: `${route.operation}-${startMs < route.newPromptMs ? 1 : 2}`,
    model: route.models[random.chance(route.usualModelShare) ? 0 : 1],
    user: `user-${user}`,
    maxTokens: route.maxTokens * (startMs < route.higherLimitMs ? 1 : 2),
    inputTokens: Math.round(route.inputTokens * size),
    risk: route.risk * drift * luck * Math.sqrt(size) * cycle(startMs, 15, world.rateSwing) * (isStaging ? 3 : 1),
    bad: false,
  };
}

/** Someone sends a request that cannot fit, again and again, for a few minutes. */
function bursts(world: World): SimulatedCall[] {
  const { random, fromMs, nowMs } = world;
  return Array.from({ length: random.poisson((world.burstsPerDay * (nowMs - fromMs)) / DAY_MS) }, () => {
    const [route, atMs] = [pick(random, world.routes), between(random, fromMs, nowMs)];
    const [first, lengthMs] = [makeCall(world, route, atMs, 1), random.around(2.5 * MINUTE_MS, 0.5)];
    return Array.from({ length: Math.round(spread(random, 4, 60)) }, () => ({
      ...first,
      startMs: Math.floor(atMs + lengthMs * random.fraction()),
      bad: random.chance(0.9),
    }));
  }).flat();
}

/** What is recorded of the request around a main call, which the incident may have hit. */
function requestOf(
  world: World,
  main: SimulatedCall,
  { dimension, change, isOfModel }: Tampering,
  isHit: boolean,
): SimulatedCall[] {
  const { random, shape } = world;
  if (shape === "one-call") return [main];
  const outputTokens = Math.min(main.maxTokens - 1, Math.ceil(random.around(main.route.maxTokens / 5, 0.5)));
  const call = { ...main, outputTokens, id: main.route.hasIds ? random.hex(12) : undefined };
  if (shape === "agent-runs") return [runOf(call, isHit && OF_THE_ANSWER.includes(dimension))];
  const others = otherCalls(world, call);
  for (const other of others) {
    if (isOfModel) change?.(other);
    other.bad = random.chance(other.risk);
  }
  return [call, ...others];
}

/** Every call of a world, or every run, in order of time. */
export function trafficOf(world: World, tampering: Tampering = {}): SimulatedCall[] {
  const { random, fromMs, nowMs, wander } = world;
  const { change, load } = tampering;
  const calls = bursts(world).flatMap((call) => requestOf(world, call, {}, false));
  const memory = Math.exp(-1 / WANDER_MEMORY_MINUTES);
  for (const route of world.routes) {
    let drift = wander * normal(random);
    for (let atMs = fromMs; atMs < nowMs; atMs += MINUTE_MS) {
      drift = memory * drift + wander * Math.sqrt(1 - memory ** 2) * normal(random);
      for (
        let left = poisson(random, callsPerMinute(world, route, atMs) * (load?.(route, atMs) ?? 1));
        left > 0;
        left--
      ) {
        const call = makeCall(world, route, Math.floor(atMs + MINUTE_MS * random.fraction()), Math.exp(drift));
        const { risk } = call;
        change?.(call);
        call.bad = random.chance(call.risk);
        calls.push(...requestOf(world, call, tampering, call.risk > risk));
      }
    }
  }
  return calls.filter(({ startMs }) => startMs < nowMs).sort((one, other) => one.startMs - other.startMs);
}
