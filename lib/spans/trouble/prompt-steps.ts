import { toText } from "@/lib/base/text";
import { isObject } from "@/lib/base/values";
import type { AnswerFacts, ToolRejection } from "../facts";
import type { PromptSource } from "../messages/events";
import type { Part } from "../messages/parts";
import type { Turn } from "../messages/turns";
import { MAY_HOLD_REJECTION, rejectionIn } from "./rejections";
import { LOOP_LENGTH, toolUseText } from "./tool-use";

const MODEL_ROLES = new Set(["assistant", "model", "ai"]);
/** Langfuse gives a tool's message the tool's name as its role, so any other role is a tool's. */
const PEOPLE_ROLES = new Set(["user", "human", "system", "developer"]);
/** Pydantic AI takes the final output through this tool, and a fault in that is an invalid output. */
const OUTPUT_TOOL = /^final_result/;
const TOOL_RESULT =
  /"(?:tool_call_id|tool_call_response|tool[-_]result|function_call_output|function_?[rR]esponse|toolResult)"|"role": ?"tool"/g;

/** One turn of the model's, and what its tools gave back. */
interface Step {
  calls: Part[];
  results: Part[];
}

/** The steps that a prompt ends in, the latest first. What came before a person last spoke belongs to an earlier run. */
function lastSteps(turns: Turn[], most: number): Step[] {
  const steps: Step[] = [];
  let results: Part[] = [];
  for (const { role, parts } of turns.toReversed()) {
    const calls = parts.filter(({ type }) => type === "tool_call");
    if (calls.length || MODEL_ROLES.has(role)) {
      if (results.length && steps.length === most) break;
      if (results.length) steps.push({ calls, results });
      else if (steps.length) steps.at(-1)?.calls.push(...calls.slice(0, most));
      else break;
      results = [];
      continue;
    }
    const given = PEOPLE_ROLES.has(role) ? parts.filter(({ type }) => type === "tool_result") : parts;
    if (!given.length && parts.some(({ type }) => type !== "reasoning")) break;
    for (const part of given) results.push(part);
  }
  return steps;
}

function rejectionOf({ calls, results }: Step): ToolRejection | undefined {
  const asked = [...new Set(calls.flatMap(({ name }) => name ?? []))];
  if (asked.some((name) => OUTPUT_TOOL.test(name))) return undefined;
  for (const { value } of results) {
    const rejection = rejectionIn(value, asked);
    if (rejection) return rejection;
  }
  return undefined;
}

function stepText({ calls: [call, ...others], results }: Step): string | undefined {
  if (!call?.name || others.length) return undefined;
  // Gemini's result stands beside the id of its call.
  const values = results.map(({ value }) => (isObject(value) && value.name === call.name ? value.response : value));
  const use = toolUseText(call.value, values);
  return use && `${call.name}\n${use}`;
}

/** Every later prompt holds the loop too, so only the one in which it reaches its length counts. */
function completesLoop(steps: Step[]): boolean {
  const text = steps.length >= LOOP_LENGTH && steps[0] && stepText(steps[0]);
  if (!text) return false;
  const other = steps.findIndex((step, index) => index > 0 && stepText(step) !== text);
  return (other === -1 ? steps.length : other) === LOOP_LENGTH;
}

/** What a prompt tells of the tool calls before it, which often have no span of their own. */
export function addPromptFacts(facts: AnswerFacts, prompt: PromptSource): void {
  const texts = prompt.raw.map(toText).filter((text) => text.includes('"tool') || text.includes('"function'));
  const mayLoop = texts.reduce((count, text) => count + (text.match(TOOL_RESULT)?.length ?? 0), 0) >= LOOP_LENGTH;
  if (!mayLoop && !texts.some((text) => MAY_HOLD_REJECTION.test(text))) return;
  const steps = lastSteps(prompt.turns(), LOOP_LENGTH + 1);
  const rejection = steps[0] && rejectionOf(steps[0]);
  if (rejection) facts.toolRejected = rejection;
  if (completesLoop(steps)) facts.promptLoops = true;
}
