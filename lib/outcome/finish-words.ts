import type { Finish, OutcomeFields } from "./names";

export interface FinishMeaning {
  finish: Finish;
  flags: Pick<
    OutcomeFields,
    "truncated" | "blocked" | "block_source" | "refusal" | "incomplete" | "finish_error" | "finish_missing"
  >;
  /** Among several choices, the highest wins. */
  severity: number;
  rule: string;
}

function meaning(finish: Finish, severity: number, flags: FinishMeaning["flags"], rule: string): FinishMeaning {
  return { finish, flags, severity, rule };
}

const LIMIT_RULE = "This finish word means the answer stopped at the output limit.";

export const MEANINGS = {
  pending: meaning("unknown", 0, {}, "This word is a placeholder: it does not say how the call ended."),
  stop: meaning("stop", 1, {}, "This finish word means the model ended its answer normally."),
  toolCalls: meaning("tool_calls", 2, {}, "This finish word means the model asked for a tool."),
  housekeeping: meaning("other", 3, {}, "The server only loaded or unloaded the model."),
  textless: meaning("other", 3, {}, "The provider made no image, or stopped to compact the conversation."),
  other: meaning("other", 3, {}, "The provider gave no more exact reason."),
  unlisted: meaning("other", 3, {}, "This finish word is not one that Lastword knows."),
  paused: meaning("other", 4, { incomplete: true }, "The provider paused the turn, and it can be resumed."),
  endedEarly: meaning("other", 4, { incomplete: true }, "The answer ended early, though not at the output limit."),
  interrupted: meaning("unknown", 5, { finish_missing: true }, "The sender saw the stream end with no finish signal."),
  limit: meaning("length", 6, { truncated: true }, LIMIT_RULE),
  incompleteAtLimit: meaning("length", 6, { truncated: true, incomplete: true }, LIMIT_RULE),
  windowFull: meaning("length", 6, { truncated: true }, "The context window filled before the answer was done."),
  refusal: meaning("refusal", 7, { refusal: true }, "This finish word means the model declined."),
  filtered: meaning(
    "content_filter",
    8,
    { blocked: true, block_source: "provider_output" },
    "This finish word means the provider withheld the answer.",
  ),
  error: meaning("error", 9, { finish_error: true }, "The provider reported an error as the finish."),
} satisfies Record<string, FinishMeaning>;

/** Lower case, with `_` for `-`. No two providers give one word different meanings. */
const WORDS: Record<Exclude<keyof typeof MEANINGS, "unlisted">, string> = {
  pending: `unknown unspecified finish_reason_unspecified reason_invalid in_progress queued
    block_reason_unspecified blocked_reason_unspecified`,
  stop: `stop end_turn stop_sequence complete completed eos eos_token endoftext finish finished stop_criteria_met
    reason_stop`,
  toolCalls: "tool_calls tool_call toolcalls function_call function_calls tool_use reason_tool_calls requires_action",
  housekeeping: "load unload",
  textless: "no_image compaction",
  other: "other image_other",
  paused: "pause_turn pause server_timeout",
  endedEarly: `incomplete steered max_messages reasoning_deadline_exceeded max_prompt_tokens budget_exceeded repetition
    cancelled client_cancelled turn_detected user_cancel abort aborted`,
  interrupted: "interrupted",
  limit: "length max_tokens reason_max_len continuation requires_continuation",
  incompleteAtLimit: "max_output_tokens max_completion_tokens",
  windowFull: "model_context_window_exceeded model_length reason_max_context",
  refusal: "refusal",
  filtered: `content_filter contentfilter content_filtered error_toxic sensitive safety blocklist prohibited_content spii
    image_safety image_prohibited_content model_armor jailbreak recitation image_recitation language escalation
    guardrail_intervened intervened blocked`,
  error: `error failed insufficient_system_resource network_error timeout reason_time_limit error_limit
    malformed_function_call unexpected_tool_call too_many_tool_calls malformed_response malformed_tool_use
    malformed_model_output schema_enforcement_failed missing_thought_signature pup_limited_disabled
    rag_query_when_rag_disabled`,
};

export const BY_WORD = new Map(
  Object.entries(WORDS).flatMap(([key, words]) =>
    words.split(/\s+/).map((word) => [word, MEANINGS[key as keyof typeof WORDS]] as const),
  ),
);

const GOOGLE_SHARED = "unspecified stop max_tokens safety recitation other";

/** Google's enums, by number. The two APIs part after 5. */
const NUMBERED = new Map([
  [
    "gemini",
    `${GOOGLE_SHARED} language blocklist prohibited_content spii malformed_function_call image_safety
    unexpected_tool_call too_many_tool_calls image_prohibited_content image_other no_image image_recitation`.split(
      /\s+/,
    ),
  ],
  ["vertex", `${GOOGLE_SHARED} blocklist prohibited_content spii malformed_function_call model_armor`.split(" ")],
]);

/** Merged stream chunks repeat a value: `stopstop`. Gives the shortest run that the text repeats. */
export function unrepeated(text: string): string {
  return text.slice(0, (text + text).indexOf(text, 1));
}

export function snakeCase(word: string): string {
  return word.replace(/-|(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
}

export function meaningOf(word: string, provider?: string): FinishMeaning {
  const exact = BY_WORD.get(word);
  if (exact) return exact;
  if (/^\d+$/.test(word)) {
    const names = NUMBERED.get(provider ?? "");
    return names ? (BY_WORD.get(names[Number(word)] ?? "") ?? MEANINGS.unlisted) : MEANINGS.pending;
  }
  // Python prints an enum with its class: FinishReason.STOP.
  return BY_WORD.get(snakeCase(unrepeated(word.slice(word.lastIndexOf(".") + 1)))) ?? MEANINGS.unlisted;
}

/** A background response that has not ended yet. */
export const isUnderWay = (word: string | undefined): boolean => word === "queued" || word === "in_progress";

/** Whether the word says how the call ended. */
export function isTelling(found: FinishMeaning): boolean {
  return found !== MEANINGS.pending && found !== MEANINGS.other && found !== MEANINGS.unlisted;
}

export interface WorstFinish {
  word: string;
  meaning: FinishMeaning;
}

export function worstFinish(words: readonly string[] | undefined, provider?: string): WorstFinish | undefined {
  let worst: WorstFinish | undefined;
  for (const word of words ?? []) {
    const found = meaningOf(word, provider);
    if (!worst || found.severity > worst.meaning.severity) worst = { word, meaning: found };
  }
  return worst;
}
