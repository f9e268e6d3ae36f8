import { asLabel, asList, asObject, asText, isObject, type Json } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { NO_CUT, partly, STATE_FINISH, STATE_REFUSAL, YES } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { promptOf } from "../messages/events";
import { type Reply, readResponseBody } from "../messages/reply";
import { readTurns } from "../messages/turns";
import type { Observation, Sender } from "./sender";

const SUBTYPE = "genkit:metadata:subtype";
const INPUT = "genkit:input";
const OUTPUT = "genkit:output";
const KINDS = new Map<unknown, SpanKind>([
  ["model", "call"],
  ["embedder", "embedding"],
  ["tool", "tool"],
  ["flow", "agent"],
]);

/** Earlier releases list candidates. `interrupted` is a tool's pause here, and no cut stream. */
function replyOf(response: Json): Reply | undefined {
  const answers = response.message || response.finishReason ? [response] : asList(response.candidates).filter(isObject);
  if (!answers.length) return undefined;
  const turns = answers.flatMap(({ message }) => readTurns(message, "assistant"));
  // Only the provider's own response says why nothing came, as with a refusal.
  const own = turns.some(({ parts }) => parts.length)
    ? undefined
    : readResponseBody(OUTPUT, response.raw ?? response.custom);
  return (
    own ?? {
      from: OUTPUT,
      turns,
      finish: answers.map(({ finishReason }) => (finishReason === "interrupted" ? "tool_calls" : finishReason)),
    }
  );
}

/** Genkit gives its own errors a code and an HTTP status, which would read as the provider's. */
function ownError(statusMessage: string): Observation["error"] {
  const code = /^(?:UNKNOWN: |FAILED_PRECONDITION: (?=No valid candidates))/.exec(statusMessage)?.[0];
  return code ? { from: "status", names: [], message: statusMessage.slice(code.length) } : undefined;
}

function observe({ attributes, name: spanName, statusMessage }: OtlpSpan): Observation {
  const kind = KINDS.get(attributes[SUBTYPE]);
  const name = asText(attributes["genkit:name"]) ?? spanName;
  if (kind === "tool")
    return { kind, tool: { name: asLabel(name) }, toolInput: attributes[INPUT], toolOutput: attributes[OUTPUT] };
  // The `generate` helper repeats its model's output.
  if (kind !== "call" && kind !== "embedding") return { kind: kind ?? (name === "generate" ? "wrapper" : undefined) };

  const slash = name.indexOf("/");
  const named = { kind, provider: slash > 0 ? name.slice(0, slash) : undefined, model: name.slice(slash + 1) };
  if (kind === "embedding") return named;
  const [request, response] = [asObject(attributes[INPUT]), asObject(attributes[OUTPUT])];
  return {
    ...named,
    replies: [replyOf(response)],
    error: ownError(statusMessage),
    prompt: promptOf(attributes[INPUT]),
    usage: usageOfBody(response),
    maxTokens: limitOf(asObject(request.config)),
    toolChoice: request.toolChoice,
  };
}

export const genkit: Sender = {
  key: "genkit",
  matches: ({ attributes }) => attributes["genkit:type"] !== undefined,
  observe,
  correct(ending): void {
    // Its plugins say `stop` for a tool call too, and Genkit runs the tool whatever the word.
    ending.trust = "default";
  },
  attributes: { name: ["genkit:name"], code: ["genkit:type", SUBTYPE, "genkit:state"], content: [INPUT, OUTPUT] },
  profile: {
    position: 135,
    name: "Genkit",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly(
        "Genkit has no word for a refusal. OpenAI's show, and others read as a block or a normal stop.",
        STATE_REFUSAL,
      ),
      empty_response: YES,
      stream_cut: NO_CUT,
    },
    unreported: `The model's plugin gave the finish \`unknown\`, or \`${OUTPUT}\` was removed on the way. ${STATE_FINISH}`,
    setup: ["Give `enableTelemetry` a span processor with an OTLP exporter for Lastword."],
  },
};
