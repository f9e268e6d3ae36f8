import { GEMINI_FAILS } from "../failures";
import { GEMINI_FLASH } from "../models";
import { anyUser } from "../people";
import type { CallRequest } from "../provider";
import type { Recorder } from "../recorder";
import { stated } from "../senders/stated";
import { ALWAYS, hours, type Service } from "../service";
import { callWithRetries, handleRequest, query, tokens } from "../steps";

const EMBEDDING_MODEL = "text-embedding-3-small";

const RISKS: CallRequest["risks"] = [
  [GEMINI_FAILS.rateLimit, 0.012],
  [GEMINI_FAILS.overloaded, 0.008],
  ["output_blocked", 0.014],
  ["prompt_blocked", 0.012],
  ["stream_cut", 0.008],
  ["empty", 0.008],
];

function embed(trace: Recorder): void {
  const attributes = {
    "gen_ai.operation.name": "embeddings",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": EMBEDDING_MODEL,
    "gen_ai.usage.input_tokens": tokens(trace, 18),
  };
  const scope = "@opentelemetry/instrumentation-openai";
  trace.leaf({ name: `embeddings ${EMBEDDING_MODEL}`, scope, kind: "client", attributes }, trace.random.around(130));
}

function answerQuestion(trace: Recorder, overrides: Partial<CallRequest> = {}): void {
  handleRequest(trace, "answer-question", { ...anyUser(trace), "lastword.prompt_version": "answer-21" }, () => {
    embed(trace);
    query(trace, "SELECT", "passages", 35);
    return callWithRetries(trace, stated, {
      model: GEMINI_FLASH,
      prompt: `Answer question ${trace.random.hex(8)} from the passages.`,
      inputTokens: tokens(trace, 5200),
      maxTokens: 2048,
      answer: [240, 0.4],
      reasoning: [330, 0.75],
      stream: true,
      risks: RISKS,
      ...overrides,
    });
  });
}

/** One job in staging still names a model that has been retired. */
function answerInStaging(trace: Recorder): void {
  const retired: Partial<CallRequest> = {
    model: { ...GEMINI_FLASH, name: "gemini-1.5-flash" },
    risks: [[GEMINI_FAILS.model, 1]],
  };
  answerQuestion(trace, trace.random.chance(0.12) ? retired : {});
}

export const SEARCH_API: Service = {
  name: "search-api",
  language: "nodejs",
  releases: [
    ["1.8.2", ALWAYS],
    ["1.9.0", hours(-13)],
  ],
  routes: [
    { perMinute: 0.5, run: answerQuestion },
    { perMinute: 0.04, environment: "staging", run: answerInStaging },
  ],
};
