import { asNumber, asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { emptyNeedsOutput, partly, USE_SDK } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { frameworkOfScope } from "../library";
import { toolCallPart } from "../messages/parts";
import { isUnfinishedStream, missingFinish } from "./clues";
import { kindOfOperation, observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  // It sets the attributes once the work has returned, so a failure may have only its name and scope.
  const [operation, subject] = attributes["gen_ai.operation.name"] === undefined ? span.name.split(" ", 2) : [];
  const seen = observeGenAi(span, kindOfOperation(operation));
  if (seen.kind !== "call") return seen;
  seen.model ??= subject;
  seen.library = frameworkOfScope(span.scope);

  const output = seen.replies?.find((reply) => reply?.from === OUTPUT_ATTRIBUTE);
  // The copy of the finish inside the message is `stop` whenever there was none.
  if (output) output.finish = undefined;
  const names = asText(attributes["gen_ai.tool.name"])?.split(", ", 128);
  if (names && !output?.turns?.some((turn) => turn.parts.some((part) => part.type === "tool_call"))) {
    const ids = asText(attributes["gen_ai.tool.call.id"])?.split(", ", 128);
    const args = names.length === 1 ? attributes["gen_ai.tool.args"] : undefined;
    const parts = names.map((name, index) => toolCallPart({ name, id: ids?.[index], args }));
    seen.replies?.unshift({
      from: "gen_ai.tool.name",
      turns: [...(output?.turns ?? []), { role: "assistant", parts }],
    });
  }
  if (seen.usage && seen.provider === "anthropic" && span.scope.name.startsWith("@openlit/"))
    seen.usage.cacheExcluded = true;
  const seconds = asNumber(attributes["gen_ai.server.time_to_first_token"]);
  if (seen.streaming && seconds) seen.firstChunkMs ??= seconds * 1000;
  return seen;
}

export const openLit: Sender = {
  key: "openlit",
  ownsScope: (name) => name.startsWith("@openlit/") || name.startsWith("openlit."),
  matches: ({ attributes }) => attributes["telemetry.sdk.name"] === "openlit",
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.responsesApi) ending.dropsToolCalls = true;
    if (!facts.streaming) return;
    if (facts.provider === "gemini") {
      if (!isUnfinishedStream(facts)) return;
      // A blocked prompt leaves no finish either, and no output.
      const isBlank = facts.output && !facts.output.answer && !facts.output.toolCall;
      Object.assign(ending, isBlank ? { cut: undefined, output: undefined } : { cut: missingFinish() });
      return;
    }
    ending.trust = "default";
    // A Responses stream that did not complete has `completed` and no counts or, in Python, no finish and estimated ones.
    if (facts.responsesApi && (!facts.finish || (facts.finish[0] === "completed" && !facts.usage?.input))) {
      ending.finish = undefined;
      ending.usage = undefined;
    }
  },
  profile: {
    position: 70,
    name: "OpenLIT",
    basis: "recorded",
    chips: {
      truncated: partly("A Responses stream does not say why it was incomplete.", USE_SDK),
      blocked: partly("On the Responses API a block is only `incomplete`, with no reason.", USE_SDK),
      refusal: partly("Anthropic's refusals show. OpenAI's are dropped.", USE_SDK),
      empty_response: emptyNeedsOutput("Leave the capture of message content on in OpenLIT."),
      stream_cut: partly(
        "Seen for Gemini, and in Python for Anthropic. Others are written as a normal stop, or with no finish.",
        USE_SDK,
      ),
    },
    unreported: `A Responses stream that does not complete has no usable finish. ${USE_SDK}`,
    setup: ["Give Lastword's address as `otlpEndpoint` when you initialise OpenLIT."],
  },
};
