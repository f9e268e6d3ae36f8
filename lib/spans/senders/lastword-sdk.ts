import { asCount, asList, compact } from "@/lib/base/values";
import type { Attributes } from "@/lib/otlp/types";
import { type ErrorEvidence, errorEvidence } from "@/lib/outcome/error-evidence";
import { isPhrase } from "@/lib/outcome/error-phrases";
import type { Clue, OutputShape, Usage } from "@/lib/outcome/evidence";
import { YES } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

/** The value of `lastword.client` on a call that our middleware saw inside the Vercel AI SDK. */
export const AI_SDK_MIDDLEWARE = "ai-sdk";

const EVIDENCE = "lastword.evidence";
const ERROR_NAMES = "lastword.error.names";
const ERROR_PHRASES = "lastword.error.phrases";

const CUT: Clue = { attribute: EVIDENCE, value: "stream_opened", rule: "The stream ended with no finish signal." };
const CANCELLED: Clue = { attribute: EVIDENCE, value: "cancelled", rule: "The caller stopped it before its finish." };

/** The SDK has matched the message against our phrases, and sends only the names of their families. */
function errorOf(attributes: Attributes): ErrorEvidence {
  const error = errorEvidence({ names: asList(attributes[ERROR_NAMES]), status: attributes["lastword.error.status"] });
  const phrases = [...new Set(asList(attributes[ERROR_PHRASES]).filter(isPhrase))];
  return phrases.length ? { ...error, phrases } : error;
}

function evidenceOf(attributes: Attributes): Observation["evidence"] {
  const words = asList(attributes[EVIDENCE]);
  const has = (word: string): true | undefined => words.includes(word) || undefined;
  const holds = compact({ answer: has("answer"), toolCall: has("tool_call"), refusal: has("refusal") });
  const output: OutputShape | undefined = holds ?? (has("blank") && {});
  const errorInReply = has("error_in_reply");
  const failed = errorInReply ?? has("error");
  const exchange = { streamOpened: has("stream_opened"), finished: has("finished"), cancelled: has("cancelled") };
  return compact({
    exchange: compact({ ...exchange, errorInReply }) ?? {},
    output,
    // The source is shown only to explain a refusal, a tool call or a blank.
    outputFrom: output && (!output.answer || output.toolCall || output.refusal) ? EVIDENCE : undefined,
    promptBlocked: has("prompt_blocked"),
    statusIncomplete: has("status_incomplete"),
    error: failed && errorOf(attributes),
    errorFrom: failed && "lastword.error.*",
  });
}

function compactionOf(attributes: Attributes): Usage | undefined {
  const count = (name: string): number | undefined => asCount(attributes[`lastword.compaction.${name}_tokens`]);
  return compact({
    input: count("input"),
    output: count("output"),
    cacheRead: count("cache_read.input"),
    cacheWrite: count("cache_creation.input"),
    cacheWriteHour: count("cache_creation.ephemeral_1h_input"),
  });
}

function correct(ending: SenderEnding, { exchange }: SpanFacts): void {
  if (!exchange) return;
  const { streamOpened, finished, cancelled, errorInReply } = exchange;
  ending.firsthand = true;
  ending.errorInReply = errorInReply;
  ending.streamBegan = streamOpened;
  ending.cut = streamOpened && !finished ? CUT : undefined;
  ending.aborted = cancelled && !finished ? CANCELLED : undefined;
  // A background response that is still queued has no output yet, which does not make it empty.
  if (!finished && ending.finish) ending.output = undefined;
}

/** Our own SDKs: the standard attributes, with the ending stated as fields by Node's, and as evidence by Python's. */
export const lastwordSdk: Sender = {
  key: "lastword-sdk",
  ownsScope: (name) => name === "lastword-sdk",
  observe(span): Observation {
    const seen = observeGenAi(span);
    if (span.attributes["lastword.client"] === AI_SDK_MIDDLEWARE) seen.variant = AI_SDK_MIDDLEWARE;
    if (seen.kind === "call" && span.attributes[EVIDENCE] !== undefined) seen.evidence = evidenceOf(span.attributes);
    if (span.attributes["lastword.model_switched"] === true)
      seen.servedModel = span.attributes["gen_ai.response.model"];
    if (span.attributes["lastword.compaction.input_tokens"]) seen.compaction = compactionOf(span.attributes);
    return seen;
  },
  correct,
  attributes: { code: [EVIDENCE, ERROR_NAMES, ERROR_PHRASES] },
  profile: {
    position: 10,
    name: "Lastword SDK",
    basis: "recorded",
    chips: { truncated: YES, blocked: YES, refusal: YES, empty_response: YES, stream_cut: YES },
    unreported: "The provider's reply held no finish word. Check whether a gateway on the way removes it.",
    setup: [
      "Run `python -m lastword app.py`, or `node --import lastword-sdk/register app.js`. The SDK sees every outcome and sends no content.",
    ],
  },
};
