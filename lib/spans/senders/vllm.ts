import { no } from "../coverage/profile";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const TRACE_CLIENT = "Trace the client too, and pass its `traceparent` header on: the two spans count as one call.";
const NO_FINISH = no("The server records neither a finish nor the output.", TRACE_CLIENT);

/** The server's own span. It adds to its client's call, and is a call where no client's span is above it. */
export const vllm: Sender = {
  key: "vllm",
  matches: ({ name, attributes }) => name === "llm_request" && attributes["gen_ai.latency.e2e"] !== undefined,
  observe(span): Observation {
    const seen = observeGenAi(span, "call");
    // An embedding is served as the same kind of request, and writes nothing.
    if (!seen.maxTokens && !seen.usage?.output) return {};
    return { ...seen, kind: "detail" };
  },
  profile: {
    position: 185,
    name: "vLLM",
    basis: "described",
    chips: {
      truncated: no(
        "The server records no finish. An answer that reaches its limit shows as Likely truncated.",
        TRACE_CLIENT,
      ),
      blocked: NO_FINISH,
      refusal: NO_FINISH,
      empty_response: NO_FINISH,
      stream_cut: NO_FINISH,
    },
    unreported: `The server records no finish. ${TRACE_CLIENT}`,
    setup: ["Start the server with `--otlp-traces-endpoint`."],
  },
};
