import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import type { FindingDimension } from "@/lib/changes/types";
import { callsPerMinute, type SimulatedCall, type Tampering } from "./traffic";
import { between, MODELS, pick, type SimulatedModel, type SimulatedRoute, spread, type World } from "./world";

/** An incident is drawn again until it is expected to add this many bad calls: fewer cannot be told from chance. */
const LEAST_EXTRA_BAD_CALLS = 25;

interface Setting {
  world: World;
  route: SimulatedRoute;
  fromMs: number;
  isOn(atMs: number): boolean;
  /** The rate of the calls that are hit. */
  hit(call: SimulatedCall): void;
}

interface Plot extends Tampering {
  dimension: FindingDimension;
  /** Any value will do when unset. */
  value?: string;
  /** What the finding must also say. */
  says?: RegExp;
  /** The share of a route's calls that are hit. */
  reach(route: SimulatedRoute): number;
  /** Run once the incident is settled on. */
  prepare?(): void;
}

export interface PlantedIncident extends Plot {
  kind: string;
  fromMs: number;
}

const modelShare = ({ models, usualModelShare }: SimulatedRoute, test: (model: SimulatedModel) => boolean): number =>
  (test(models[0]) ? usualModelShare : 0) + (test(models[1]) ? 1 - usualModelShare : 0);

/** An incident on one route. With a release, every route of its service gets that, or every route there is. */
function onRoute({ world, route, isOn, hit }: Setting, releaseChance: number, alter: (call: SimulatedCall) => void) {
  const [released, everywhere] = [world.random.chance(releaseChance), world.random.chance(0.5)];
  return {
    released,
    reach: (other: SimulatedRoute) => Number(other === route),
    change(call: SimulatedCall) {
      if (!isOn(call.startMs)) return;
      if (released && (everywhere || call.route.service === route.service)) call.release = "v99";
      if (call.route !== route) return;
      alter(call);
      hit(call);
    },
  };
}

function onCalls({ isOn, hit }: Setting, test: (call: SimulatedCall) => boolean): Tampering {
  return { change: (call) => void (isOn(call.startMs) && test(call) && hit(call)) };
}

/** Undefined where the world has no room for it. */
const PLOTS: Record<string, (setting: Setting) => Plot | undefined> = {
  "lower limit": (setting) => {
    const limit = setting.route.maxTokens / pick(setting.world.random, [2, 4]);
    const tampering = onRoute(setting, 0.75, (call) => Object.assign(call, { maxTokens: limit }));
    const was = setting.route.maxTokens * (setting.fromMs < setting.route.higherLimitMs ? 1 : 2);
    const release = tampering.released ? " with release v99" : "";
    const says = new RegExp(`went from ${was} to ${limit}( for some \\w+)?${release}\\.$`);
    return { dimension: "max_tokens", value: String(limit), says, ...tampering };
  },
  "broken route, after a harmless release": (setting) => ({
    dimension: "operation",
    value: setting.route.operation,
    ...onRoute(setting, 0, () => {}),
    prepare: () => {
      setting.world.releases[setting.route.service].push(setting.fromMs - HOUR_MS);
      setting.route.usualModelShare = 0.9;
    },
  }),
  "bad release": (setting) => {
    const { service } = setting.route;
    if (setting.world.random.chance(0.5))
      return { dimension: "release", value: "v99", ...onRoute(setting, 1, () => {}) };
    const release = (call: SimulatedCall): boolean =>
      call.route.service === service && !!Object.assign(call, { release: "v99" });
    return {
      dimension: "release",
      value: "v99",
      reach: (route) => Number(route.service === service),
      ...onCalls(setting, release),
    };
  },
  canary: (setting) => {
    const { random } = setting.world;
    const [{ service }, share] = [setting.route, spread(random, 0.02, 0.2)];
    const isCanary = (call: SimulatedCall): boolean =>
      call.route.service === service && random.chance(share) && !!Object.assign(call, { release: "v99" });
    const reach = (route: SimulatedRoute): number => (route.service === service ? share : 0);
    return { dimension: "release", value: "v99", reach, ...onCalls(setting, isCanary) };
  },
  "model behaves differently": (setting) => {
    const model = pick(setting.world.random, setting.route.models);
    const reach = (route: SimulatedRoute): number => modelShare(route, (other) => other === model);
    return {
      dimension: "model",
      value: model,
      reach,
      isOfModel: true,
      ...onCalls(setting, (call) => call.model === model),
    };
  },
  "model swapped": (setting) => {
    const unused = (Object.keys(MODELS) as SimulatedModel[]).filter((model) => !setting.route.models.includes(model));
    const model = pick(setting.world.random, unused);
    return { dimension: "model", value: model, ...onRoute(setting, 0.5, (call) => Object.assign(call, { model })) };
  },
  "provider trouble": (setting) => {
    const provider = MODELS[setting.route.models[0]];
    const ownModels = (Object.keys(MODELS) as SimulatedModel[]).filter((model) => MODELS[model] === provider);
    const [one, other] = ownModels.map((model) =>
      setting.world.routes.reduce((sum, route) => sum + route.share * modelShare(route, (used) => used === model), 0),
    );
    // With one of its models hardly in use, the provider and the other model are the same calls.
    if (Math.min(one, other) < 0.2 * (one + other)) return undefined;
    const reach = (route: SimulatedRoute): number => modelShare(route, (model) => ownModels.includes(model));
    return {
      dimension: "provider",
      value: provider,
      isOfModel: true,
      reach,
      ...onCalls(setting, ({ model }) => ownModels.includes(model)),
    };
  },
  "prompt version": (setting) => ({
    dimension: "prompt_version",
    value: "rewritten",
    ...onRoute(setting, 0.5, (call) => Object.assign(call, { promptVersion: "rewritten" })),
  }),
  "inputs grew": (setting) => {
    const growth = between(setting.world.random, 2.5, 8);
    const grow = (call: SimulatedCall): unknown =>
      Object.assign(call, { inputTokens: Math.round(call.inputTokens * growth) });
    return { dimension: "input_tokens", ...onRoute(setting, 0.3, grow) };
  },
  "one customer": (setting) => {
    const { random, callsPerHour } = setting.world;
    const [isNew, usesOneRoute] = [random.chance(0.3), random.chance(0.5)];
    const share = Math.min(0.2, spread(random, 10, 300) / callsPerHour / (usesOneRoute ? setting.route.share : 1));
    const reach = (route: SimulatedRoute): number => (usesOneRoute && route !== setting.route ? 0 : share);
    function change(call: SimulatedCall): void {
      const isOn = setting.isOn(call.startMs);
      if ((isNew && !isOn) || !random.chance(reach(call.route))) return;
      call.user = "acme";
      if (isOn) setting.hit(call);
    }
    return { dimension: "user", value: "acme", reach, change };
  },
  "mix shift": ({ world, isOn }) => {
    const route = world.routes.reduce((least, next) => (next.share < least.share ? next : least));
    const [risk, grown] = [between(world.random, 0.3, 0.7), between(world.random, 0.4, 1.2)];
    const usual = Math.min(route.share, 0.05);
    return {
      dimension: "operation",
      value: route.operation,
      reach: (other) => (other === route ? (grown - usual) / route.share : 0),
      load: (other, atMs) => (other === route ? (isOn(atMs) ? grown : usual) / route.share : 1),
      prepare: () => Object.assign(route, { risk, swing: 0.3 }),
    };
  },
  "whole service": (setting) => {
    const { service } = setting.route;
    const own = setting.world.routes.filter((route) => route.service === service).map(({ share }) => share);
    const total = own.reduce((sum, share) => sum + share);
    if (total > 0.8 || Math.max(...own) > 0.7 * total) return undefined;
    const reach = (route: SimulatedRoute): number => Number(route.service === service);
    return {
      dimension: "service",
      value: service,
      reach,
      ...onCalls(setting, (call) => call.route.service === service),
    };
  },
};

export const INCIDENT_KINDS = Object.keys(PLOTS);

function drawIncident(world: World, kind: string): PlantedIncident | undefined {
  const { random, nowMs } = world;
  const longestMs = Math.min(DAY_MS - 2 * HOUR_MS, 0.5 * (nowMs - world.fromMs));
  const fromMs = nowMs - spread(random, 20 * MINUTE_MS, longestMs);
  const toMs = random.chance(0.3) ? Math.max(fromMs + 20 * MINUTE_MS, between(random, fromMs, nowMs)) : nowMs;
  const risk = spread(random, 0.1, 0.9);
  const plot = PLOTS[kind]({
    world,
    fromMs,
    route: pick(random, world.routes),
    isOn: (atMs) => atMs >= fromMs && atMs < toMs,
    hit: (call) => Object.assign(call, { risk: call.risk + (1 - call.risk) * risk }),
  });
  // A route whose requests each have a name of their own has none to be blamed by.
  if (!plot || world.routes.some(({ operation, hasIds }) => hasIds && operation === plot.value)) return undefined;
  let [calls, usual] = [0, 0];
  for (const route of world.routes) {
    for (let atMs = fromMs; atMs < toMs; atMs += MINUTE_MS) {
      const reached = callsPerMinute(world, route, atMs) * plot.reach(route);
      calls += reached;
      usual += reached * route.risk;
    }
  }
  const extra = calls * Math.min(risk, plot.load ? 0.3 : 1);
  return extra >= LEAST_EXTRA_BAD_CALLS && extra >= 3 * usual ? { ...plot, kind, fromMs } : undefined;
}

/** Undefined if this world has no room for such an incident. */
export function plantIncident(world: World, kind: string): PlantedIncident | undefined {
  for (let tries = 0; tries < 30; tries++) {
    const incident = drawIncident(world, kind);
    incident?.prepare?.();
    if (incident) return incident;
  }
  return undefined;
}
