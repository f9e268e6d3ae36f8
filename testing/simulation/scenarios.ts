import { MINUTE_MS } from "@/lib/base/time";
import { call, type TestSpan } from "../spans";
import { INCIDENT_KINDS, type PlantedIncident, plantIncident } from "./incidents";
import { type SimulatedCall, trafficOf } from "./traffic";
import { MODELS, makeWorld, type Shape } from "./world";

export interface Plan {
  seed: string;
  number: number;
  nowMs: number;
  mostCallsPerDay: number;
  shape: Shape;
}

/** Each scenario is asked about at another time of day. */
export function planOf(seed: string, number: number, mostCallsPerDay: number, shape: Shape = "one-call"): Plan {
  return { seed, number, mostCallsPerDay, shape, nowMs: Date.UTC(2026, 0, 15) + number * 97 * MINUTE_MS };
}

export function quietDay({ seed, number, nowMs, mostCallsPerDay, shape }: Plan): SimulatedCall[] {
  return trafficOf(makeWorld(`${seed} quiet ${number}`, nowMs, mostCallsPerDay, shape));
}

/** The kinds of incident take turns. */
export function incidentDay({ seed, number, nowMs, mostCallsPerDay, shape }: Plan): {
  calls: SimulatedCall[];
  incident: PlantedIncident;
} {
  for (let attempt = 0; ; attempt++) {
    const world = makeWorld(`${seed} incident ${number} ${attempt}`, nowMs, mostCallsPerDay, shape);
    const incident = plantIncident(world, INCIDENT_KINDS[number % INCIDENT_KINDS.length]);
    if (incident) return { incident, calls: trafficOf(world, incident) };
  }
}

export function isTrueCause(
  { dimension, value, says }: PlantedIncident,
  first?: { dimension: string; value: string; claim: string },
): boolean {
  if (first?.dimension !== dimension || (value !== undefined && first.value !== value)) return false;
  return says?.test(first.claim) ?? true;
}

export function spanOf(one: SimulatedCall): TestSpan {
  return call({
    name: one.route.operation,
    start: one.startMs,
    model: one.model,
    finish: one.bad ? "length" : "stop",
    resource: {
      "service.name": one.route.service,
      "service.version": one.release,
      "deployment.environment.name": one.environment,
    },
    attributes: {
      "gen_ai.provider.name": MODELS[one.model],
      "gen_ai.request.max_tokens": one.maxTokens,
      "gen_ai.usage.input_tokens": one.inputTokens,
      "gen_ai.usage.output_tokens": one.bad ? one.maxTokens : (one.outputTokens ?? 20),
      "lastword.prompt_version": one.promptVersion,
      "user.id": one.user,
    },
  });
}
