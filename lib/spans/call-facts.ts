import { asCount, asLabel, asList, asObject, asText, compact, isIntegerIn } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { isShortCode, MAX_ATTEMPT } from "@/lib/outcome/fields";
import { unrepeated } from "@/lib/outcome/finish-words";
import { normalizeUsage } from "@/lib/outcome/usage";
import { addAnswerFacts, idTail, toolRefs } from "./answer-facts";
import type { SpanFacts } from "./facts";
import { keyedHash, promptHash } from "./prompt-hash";
import { normalizeProvider, providerOfModel } from "./providers";
import type { Observation } from "./senders/sender";
import type { ContentPolicy } from "./types";

const STATUS_OK = 1;
const NO_TOKENS = { input: 0, output: 0 };
const MAX_FIRST_CHUNK_MS = 86_400_000;
const MIN_REPEATED_MODEL_LENGTH = 4;

/** Merged stream chunks can repeat the model's name. */
function modelName(sent: unknown): string | undefined {
  const name = asLabel(sent);
  const once = name && unrepeated(name);
  return once && once.length >= MIN_REPEATED_MODEL_LENGTH ? once : name;
}

function isForced(toolChoice: unknown): boolean {
  const mode = asText(asObject(toolChoice).type ?? toolChoice);
  return mode !== undefined && mode !== "auto" && mode !== "none";
}

/** What calls and embeddings share. */
export function addModelFacts(facts: SpanFacts, seen: Observation): void {
  const model = modelName(seen.model);
  const provider = normalizeProvider(seen.provider) ?? providerOfModel(model);
  const sent = seen.fromCache ? NO_TOKENS : (seen.replies?.find((reply) => reply?.usage)?.usage ?? seen.usage);
  const usage = sent && normalizeUsage(sent, model);
  if (provider) facts.provider = provider;
  if (model) facts.model = model;
  if (usage) facts.usage = usage;
  if (seen.servedModel) facts.servedModel = modelName(seen.servedModel);
  if (seen.compaction) facts.compaction = seen.compaction;
  if (seen.fromCache) facts.fromCache = true;
  if (seen.library) facts.library = seen.library;
}

/** Only what the call's own span lacks is kept: its finish, and a refusal or tool call that it dropped. */
export function addRelayedFacts(facts: SpanFacts, { reply, usage }: NonNullable<Observation["relayed"]>): void {
  const answer: SpanFacts = {};
  addAnswerFacts(answer, [reply]);
  const { finish, finishFrom, statusIncomplete, output } = answer;
  if (!finish) return;
  const counts = { input: asCount(usage.input_tokens), output: asCount(usage.output_tokens) };
  facts.relayed = { ...compact({ finish, finishFrom, statusIncomplete, output }), usage: counts };
}

function addStreamFacts(facts: SpanFacts, { streaming, firstChunkMs }: Observation): void {
  if (firstChunkMs !== undefined && firstChunkMs >= 0 && firstChunkMs <= MAX_FIRST_CHUNK_MS && streaming !== false) {
    facts.firstChunkMs = Math.round(Math.abs(firstChunkMs) * 10) / 10;
    facts.streaming = true;
  } else if (streaming !== undefined) {
    facts.streaming = streaming;
  }
}

/** The attributes by which a sender that exports no content tells of tool calls and repeated requests. */
function addStatedRequestFacts(facts: SpanFacts, { attributes }: OtlpSpan, policy: ContentPolicy): void {
  const names = asList(attributes["lastword.tool_call.names"]);
  const ids = asList(attributes["lastword.tool_call.ids"]);
  if (names.length || ids.length) {
    facts.tools = toolRefs((names.length ? names : ids).map((_, index) => ({ name: names[index], id: ids[index] })));
    facts.output = { ...facts.output, toolCall: true };
  }
  if (attributes["lastword.tool_choice_forced"] === true) facts.toolChoiceForced = true;
  const requestHash = attributes["lastword.request_hash"];
  // A sender may have used no key, and a short prompt can be guessed from a plain hash.
  if (isShortCode(requestHash)) facts.promptHash = keyedHash(requestHash, policy.hashKey);
}

export function addCallFacts(facts: SpanFacts, span: OtlpSpan, seen: Observation, policy: ContentPolicy): void {
  addAnswerFacts(facts, seen.replies ?? []);
  // An empty list of messages is also what a sender writes of an answer that it never saw end.
  if (facts.output && !facts.finish && !facts.usage && !seen.replies?.some((reply) => reply?.turns?.length))
    facts.output = facts.outputFrom = undefined;
  addStreamFacts(facts, seen);
  addStatedRequestFacts(facts, span, policy);
  const responseId = idTail(seen.responseId ?? seen.replies?.find((reply) => reply?.id)?.id);
  const resends = span.attributes["http.request.resend_count"];
  if (seen.variant) facts.variant = seen.variant;
  if (seen.givenUp) facts.givenUp = true;
  if (responseId) facts.responseId = responseId;
  if (seen.responsesApi) facts.responsesApi = true;
  if (seen.elapsedMs) facts.elapsedMs = seen.elapsedMs;
  if (seen.maxTokens) facts.maxTokens = seen.maxTokens;
  if (isIntegerIn(resends, 0, MAX_ATTEMPT - 1)) facts.attempt = resends + 1;
  if (seen.toolChoice !== undefined && isForced(seen.toolChoice)) facts.toolChoiceForced = true;
  if (!facts.finish && span.statusCode === STATUS_OK) facts.statusOk = true;
  if (span.droppedAttributes > 0) facts.lossy = true;

  // A call with no parent is alone in its trace, so there is nothing to compare its prompt with.
  if (seen.prompt && span.parentSpanId && !facts.promptHash && !facts.lossy) {
    const hash = promptHash(seen.prompt, policy.hashKey);
    if (hash) facts.promptHash = hash;
  }
}
