import { NETWORK_FAILURE, OPENAI_FAILS, TIMEOUT_FAILURE } from "../failures";
import { GPT, GPT_MINI } from "../models";
import { anyUser } from "../people";
import type { CallRequest, ProviderReply } from "../provider";
import type { Recorder } from "../recorder";
import { otelOpenAiSpans } from "../senders/gen-ai";
import { ALWAYS, hours, type Service } from "../service";
import { call, callWithRetries, handleRequest, query, tokens } from "../steps";

const RISKS: CallRequest["risks"] = [
  [OPENAI_FAILS.rateLimit, 0.006],
  [OPENAI_FAILS.server, 0.003],
  [TIMEOUT_FAILURE, 0.003],
  [NETWORK_FAILURE, 0.002],
  ["output_blocked", 0.002],
];

/** The good release: v41 brings retries. */
function ask(trace: Recorder, request: CallRequest): ProviderReply {
  return (trace.release === "v40" ? call : callWithRetries)(trace, otelOpenAiSpans, request);
}

/** The incident: release v42 lowers this route's limit, and nothing else about it changes. */
function summarize(trace: Recorder): void {
  const { random } = trace;
  handleRequest(trace, "summarize", { ...anyUser(trace), "lastword.prompt_version": "summarize-12" }, () => {
    query(trace, "SELECT", "documents");
    return ask(trace, {
      model: random.chance(0.85) ? GPT_MINI : GPT,
      prompt: `Summarize document ${random.hex(8)}.`,
      inputTokens: tokens(trace, 3400, 0.6),
      maxTokens: trace.storyMinute < 0 ? 1024 : 256,
      answer: [335, 0.46],
      risks: RISKS,
    });
  });
}

function suggestTitle(trace: Recorder): void {
  handleRequest(trace, "suggest-title", { ...anyUser(trace), "lastword.prompt_version": "title-3" }, () =>
    ask(trace, {
      model: GPT_MINI,
      prompt: `Suggest a title for document ${trace.random.hex(8)}.`,
      inputTokens: tokens(trace, 900, 0.5),
      maxTokens: 64,
      answer: [14, 0.3],
      risks: RISKS,
    }),
  );
}

export const DOCS_API: Service = {
  name: "docs-api",
  language: "nodejs",
  releases: [
    ["v40", ALWAYS],
    ["v41", hours(-16), hours(-11.5)],
    ["v42", 0],
  ],
  routes: [
    { perMinute: 1.35, run: summarize },
    { perMinute: 0.45, run: suggestTitle },
  ],
};
