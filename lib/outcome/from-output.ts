import { conclude, type Draft } from "./draft";
import { type CallEvidence, type Clue, OUTPUT_ATTRIBUTE, OUTPUT_TOKENS_ATTRIBUTE } from "./evidence";
import { isUnderWay, MEANINGS, type WorstFinish } from "./finish-words";
import type { OutcomeFields } from "./names";

/** Providers bill a few tokens for an answer with nothing in it. More than this means the sender lost something. */
const MAX_EMPTY_TOKENS = 5;

function isGapExplained(fields: OutcomeFields): boolean {
  const finish = fields.finish_normalized;
  if (fields.blocked || fields.refusal || fields.finish_missing || finish === "error" || finish === "tool_calls") {
    return true;
  }
  return fields.incomplete === true && finish !== "length";
}

function emptyClue(
  { output, outputFrom, usage, dropsToolCalls, firsthand }: CallEvidence,
  fields: OutcomeFields,
): Clue | undefined {
  if (output?.answer || output?.toolCall) return undefined;
  const visible = usage?.output === undefined ? undefined : usage.output - (usage.reasoning ?? 0);
  const few = visible !== undefined && visible <= MAX_EMPTY_TOKENS;
  const believable = few || (!dropsToolCalls && (visible === undefined || fields.finish_normalized === "length"));
  if (output && (believable || firsthand)) {
    const rule = "The output was recorded, and it holds neither text nor a tool call.";
    return { attribute: outputFrom ?? OUTPUT_ATTRIBUTE, rule };
  }
  if (fields.finish_normalized === "stop" && usage?.output === 0 && usage.input) {
    const rule = "The call stopped normally with its input counted and no output tokens.";
    return { attribute: OUTPUT_TOKENS_ATTRIBUTE, value: "0", rule };
  }
  return undefined;
}

/** Output that was not recorded is not an empty response. */
export function applyEmptiness(draft: Draft, ending: CallEvidence, worst: WorstFinish | undefined): void {
  if (worst?.meaning === MEANINGS.housekeeping || isUnderWay(worst?.word) || isGapExplained(draft.fields)) return;
  const clue = emptyClue(ending, draft.fields);
  if (clue) conclude(draft, { empty_response: true }, clue);
}
