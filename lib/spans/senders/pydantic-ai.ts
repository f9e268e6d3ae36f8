import { asList, asStructure, asText, isObject } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { partly, STATE_CUT, STATE_REFUSAL, sdkOr, USE_SDK, uncapitalized, YES } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { promptOfEvents, replyOfEvents } from "../messages/events";
import { isBrokenOff, missingFinish } from "./clues";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const LEFT = {
  attribute: "pydantic_ai.all_messages",
  rule: "The agent ended without an error before it had this call's answer, as when the caller stops it.",
};

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  if (attributes["pydantic_ai.model_request.attempt"] !== undefined)
    return { ...observeGenAi(span, "call"), givenUp: true };
  // Its first format names no operation on tool spans.
  const seen = observeGenAi(span, attributes["gen_ai.tool.name"] === undefined ? undefined : "tool");
  seen.toolInput ??= attributes.tool_arguments;
  seen.toolOutput ??= attributes.tool_response;
  if (attributes["pydantic_ai.tool.failure_stage"] === "validation") seen.toolRejected = "arguments";
  if (seen.kind !== "call" || attributes.events === undefined) return seen;

  // That format also packs the message events into one attribute.
  const events = asList(asStructure(attributes.events))
    .filter(isObject)
    .map((fields) => ({ name: asText(fields["event.name"]) ?? "", attributes: fields }));
  seen.replies?.push(replyOfEvents(events));
  seen.prompt ??= promptOfEvents(events);
  return seen;
}

export const pydanticAi: Sender = {
  key: "pydantic-ai",
  ownsScope: (name) => name === "pydantic-ai",
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
    // Its `stop` is its own word, and the tool that returns a structured result leaves no span.
    ending.trust = "default";
    // An answer that the application turned down has an error status too.
    if (facts.givenUp && facts.finish) ending.error = undefined;
    // It always asks for the counts, and writes `stop` also for a stream that ended before its finish and them.
    if (facts.streaming && !facts.usage && !facts.lossy && facts.finish?.[0] === "stop") ending.finish = undefined;
    if (facts.leftBy && !facts.finish && !facts.error) {
      ending.cut = undefined;
      if (facts.leftBy === "caller") ending.aborted = LEFT;
    } else if (isBrokenOff(facts)) ending.cut ??= missingFinish();
  },
  profile: {
    position: 110,
    name: "Pydantic AI",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly(
        "Anthropic's refusals show. OpenAI's are written as `content_filter`, and read as a block.",
        sdkOr(STATE_REFUSAL),
      ),
      empty_response: YES,
      stream_cut: partly(
        "Seen in releases that record the time to the first chunk. An OpenAI Chat stream that closes early without an error shows as Not reported.",
        sdkOr(STATE_CUT),
      ),
    },
    unreported: `Early releases record no finish, and a paused Anthropic turn has none. A stream without counts says \`stop\` also when it broke off. Upgrade Pydantic AI, or ${uncapitalized(USE_SDK)}`,
    setup: ["Call `Agent.instrument_all()` once a tracer provider is set. `include_content=False` loses no outcome."],
  },
};
