import type { SimulatedCall } from "./traffic";
import type { OtherCall, SimulatedModel, World } from "./world";

const CALL_GAP_MS = 1500;
/** Each step of an agent adds this share of the first one's input. */
const STEP_GROWTH = 0.4;

function otherCall({ random }: World, main: SimulatedCall, other: OtherCall, step: number): SimulatedCall {
  return {
    ...main,
    model: other.model ?? main.route.models[0],
    maxTokens: other.maxTokens,
    inputTokens: Math.round(random.around(other.inputTokens, 0.5) * (1 + STEP_GROWTH * step)),
    outputTokens: Math.min(other.maxTokens - 1, Math.ceil(random.around(other.outputTokens, 0.5))),
    risk: other.risk,
    bad: false,
  };
}

/** The calls that a request makes beside its main one, before or after it. */
export function otherCalls(world: World, main: SimulatedCall): SimulatedCall[] {
  const { random } = world;
  return main.route.others.flatMap((other, at) => {
    const count = random.chance(other.chance) ? random.integer(1, other.mostTimes) : 0;
    return Array.from({ length: count }, (_, step) => ({
      ...otherCall(world, main, other, step),
      startMs: main.startMs + CALL_GAP_MS * (other.comesFirst ? step - count - at : step + 1 + at),
    }));
  });
}

/** The run that a request stands for. One that stops before its answer has the model and limit of a step. */
export function runOf(main: SimulatedCall, isAnswerAtFault: boolean): SimulatedCall {
  const [step] = main.route.others;
  const firstModel: SimulatedModel = step.model ?? main.model;
  if (!main.bad) return { ...main, firstModel, ending: "answered" };
  if (isAnswerAtFault) return { ...main, firstModel, ending: "truncated" };
  return { ...main, firstModel, model: firstModel, maxTokens: step.maxTokens, ending: main.route.badEnding };
}
