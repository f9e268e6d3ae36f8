import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import type { Random } from "@/lib/demo/random";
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
  /** Its chance of being cut off. */
  risk: number;
  bad: boolean;
}

/** What an incident does to the traffic. */
export interface Tampering {
  change?(call: SimulatedCall): void;
  /** Multiplies a route's traffic. */
  load?(route: SimulatedRoute, atMs: number): number;
}

const WANDER_MEMORY_MINUTES = 120;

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

/** Every call of a world, in order of time. */
export function trafficOf(world: World, { change, load }: Tampering = {}): SimulatedCall[] {
  const { random, fromMs, nowMs, wander } = world;
  const calls = bursts(world);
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
        change?.(call);
        call.bad = random.chance(call.risk);
        calls.push(call);
      }
    }
  }
  return calls.filter(({ startMs }) => startMs < nowMs).sort((one, other) => one.startMs - other.startMs);
}
