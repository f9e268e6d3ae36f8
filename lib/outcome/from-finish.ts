import { conclude, type Draft } from "./draft";
import { type CallEvidence, FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE } from "./evidence";
import { MEANINGS, type WorstFinish } from "./finish-words";

function reachedLimit({ usage, maxTokens }: CallEvidence): boolean {
  return maxTokens !== undefined && maxTokens > 0 && (usage?.output ?? 0) >= maxTokens;
}

/** An answer that ran far past the limit was not held to it, as where a server ignores the setting. */
export function stoppedAtLimit(ending: CallEvidence, word: string | undefined): boolean {
  const { usage: { output = 0, reasoning = 0 } = {}, maxTokens = 0 } = ending;
  // Anthropic never passes the limit, so more is the sum of a turn that was resumed.
  if ((word === "end_turn" || word === "tool_use") && output > maxTokens) return false;
  return reachedLimit(ending) && output - reasoning <= 2 * maxTokens;
}

function applyWord(draft: Draft, ending: CallEvidence, worst: WorstFinish | undefined): void {
  const attribute = ending.stated?.finish_raw ? "lastword.finish_raw" : (ending.finishFrom ?? FINISH_ATTRIBUTE);
  const value = worst?.word;
  if (value) draft.fields.finish_raw = value;

  if (ending.promptBlocked) {
    const rule = "The provider turned the prompt away, so no answer was written.";
    const fields = { finish_normalized: "content_filter", blocked: true, block_source: "provider_prompt" } as const;
    conclude(draft, fields, { attribute, value, rule });
  } else if (!worst) {
    conclude(draft, { finish_normalized: "unknown" }, { attribute, rule: "No finish word was recorded." });
  } else if (ending.filterMeansRefusal && worst.meaning === MEANINGS.filtered) {
    const rule = "This sender writes Anthropic's refusal as a content filter, and nothing else becomes that word.";
    conclude(draft, { finish_normalized: "refusal", refusal: true }, { attribute, value, rule });
  } else if (value?.toLowerCase() === "incomplete" && reachedLimit(ending)) {
    const rule = "The response is incomplete and its output tokens reached the limit.";
    conclude(draft, { finish_normalized: "length", truncated: true, incomplete: true }, { attribute, value, rule });
  } else {
    const { finish, flags, rule } = worst.meaning;
    conclude(draft, { finish_normalized: finish, ...flags }, { attribute, value, rule });
  }
  if (ending.statusIncomplete && !draft.fields.incomplete) {
    conclude(draft, { incomplete: true }, { attribute, value, rule: "The response's status is incomplete." });
  }
}

/** A normal stop can hide a refusal or a tool call. Neither ever hides a cut-off. */
function applyOutput(draft: Draft, { output, outputFrom, cut, aborted }: CallEvidence): void {
  const finish = draft.fields.finish_normalized;
  const attribute = outputFrom ?? OUTPUT_ATTRIBUTE;
  if (output?.refusal && !draft.fields.blocked) {
    const fields = finish === "length" || finish === "error" ? {} : ({ finish_normalized: "refusal" } as const);
    conclude(draft, { ...fields, refusal: true }, { attribute, rule: "The output holds a refusal." });
  } else if (
    output?.toolCall &&
    (finish === "stop" || (!draft.fields.finish_raw && !cut && !aborted && finish === "unknown"))
  ) {
    conclude(draft, { finish_normalized: "tool_calls" }, { attribute, rule: "The output holds a tool call." });
  }
}

/** The finish and its flags, from the finish word and what the output held. */
export function applyFinish(draft: Draft, ending: CallEvidence, worst: WorstFinish | undefined): void {
  applyWord(draft, ending, worst);
  applyOutput(draft, ending);
}
