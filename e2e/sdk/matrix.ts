// Every way to make a call against every way for it to end, with the true outcome of each.
import { RETRY_AFTER_MS } from "@/server/drill/provider/stand-in";
import { WIRES, type WireApi } from "@/server/drill/provider/wire";
import type { Ending, Rejection } from "@/server/drill/provider/wire/wire";
import { BEDROCK_WIRES } from "@/testing/provider/bedrock";
import type { ScriptedTurn } from "@/testing/provider/stand-in";

const DRIVERS = {
  openAiChat: ["chat", "chat-parse", "chat-azure", "chat-stream", "chat-helper", "ai-chat", "ai-chat-stream"],
  openAiResponses: ["responses", "responses-stream", "responses-helper", "ai-responses", "ai-responses-stream"],
  anthropic: [
    "anthropic",
    "anthropic-beta",
    "anthropic-stream",
    "anthropic-helper",
    "ai-anthropic",
    "ai-anthropic-stream",
  ],
  gemini: ["gemini", "gemini-chat", "gemini-stream", "gemini-chat-stream", "ai-gemini", "ai-gemini-stream"],
  geminiInteractions: ["interactions", "interactions-stream"],
} as const satisfies Record<WireApi, readonly string[]>;

export type DriverName = (typeof DRIVERS)[WireApi][number];

/** `both` is `wrap` or the middleware, under the preload. */
export type Side = "bare" | "wrapped" | "preloaded" | "both";

export interface Case {
  driver: DriverName;
  scenario: string;
  turns: ScriptedTurn[];
  streams: boolean;
  /** What the application does once the call is under way. */
  application?: "abort" | "break" | "time_out";
  /** Exactly these fields, apart from the error's class and the provider's code. */
  outcome: Record<string, unknown>;
  /** What `nextStep` says of the reply, or of the error that is thrown. */
  action?: string;
  /** The AI SDK retries from outside its middleware, so there each try is a call. */
  calls: number;
}

type Scenario = Pick<Case, "turns" | "outcome"> & Partial<Case>;

const TRUNCATED = { finish_normalized: "length", truncated: true };
const BLOCKED = { finish_normalized: "content_filter", blocked: true };

const ENDINGS: Record<Ending, [action: string, outcome: object]> = {
  stop: ["answer", { finish_normalized: "stop" }],
  tool_call: ["run_tools", { finish_normalized: "tool_calls" }],
  cut_off: ["cut_off", TRUNCATED],
  cut_off_in_tool_call: ["cut_off", TRUNCATED],
  reasoning_used_budget: ["cut_off", { ...TRUNCATED, empty_response: true }],
  output_block: ["declined", { ...BLOCKED, block_source: "provider_output" }],
  prompt_block: ["declined", { ...BLOCKED, block_source: "provider_prompt" }],
  refusal: ["declined", { finish_normalized: "refusal", refusal: true }],
  empty: ["empty", { finish_normalized: "stop", empty_response: true }],
  pause: ["resume", { finish_normalized: "other", incomplete: true }],
};

const REJECTIONS: Record<Rejection, object> = {
  prompt_block: { error_kind: "content_filter", blocked: true, block_source: "provider_prompt" },
  rate_limit: { error_kind: "rate_limit", retryable: true, retry_after_ms: RETRY_AFTER_MS },
  quota: { error_kind: "quota" },
  context_length: { error_kind: "context_length" },
  overload: { error_kind: "overloaded", retryable: true },
};

const failed = (fields: object) => ({ finish_normalized: "error", ...fields });

const ALL_WIRES = { ...WIRES, ...BEDROCK_WIRES };
export type Api = keyof typeof ALL_WIRES;

export function scenariosOf(api: Api, driver: string, streams: boolean): Record<string, Scenario> {
  const { words, rejections } = ALL_WIRES[api];
  const aiSdk = driver.startsWith("ai-");
  const scenarios: Record<string, Scenario> = {};
  for (const [ending, word] of Object.entries(words) as [Ending, string][]) {
    const [action, fields] = ENDINGS[ending];
    const incomplete = word === "incomplete" || (api === "openAiResponses" && word !== "completed");
    scenarios[ending] = {
      turns: [ending],
      action,
      outcome: { ...fields, finish_raw: word, ...(incomplete && { incomplete }) },
    };
  }
  for (const [rejection, [status]] of Object.entries(rejections) as [Rejection, [number, object]][]) {
    const action = rejection === "prompt_block" ? "declined" : "failed";
    scenarios[rejection] = {
      turns: [rejection],
      action,
      outcome: failed({ ...REJECTIONS[rejection], http_status: status }),
    };
  }
  const stop = { finish_normalized: "stop", finish_raw: words.stop };
  const cancelled = failed({ error_kind: "cancelled" });
  const network = failed({ error_kind: "network", retryable: true });
  scenarios.retried = {
    turns: ["rate_limit", "stop"],
    outcome: { ...stop, attempt: 2, ...(!aiSdk && { retry_after_ms: RETRY_AFTER_MS }) },
    calls: aiSdk ? 2 : 1,
  };
  scenarios.retries_exhausted = {
    turns: ["rate_limit", "rate_limit"],
    outcome: { ...scenarios.rate_limit?.outcome, attempt: 2 },
    calls: aiSdk ? 2 : 1,
  };
  scenarios.abort = { turns: ["hang"], application: "abort", outcome: cancelled };
  scenarios.timeout = {
    turns: ["silence"],
    application: "time_out",
    outcome: failed({ error_kind: "timeout", retryable: true }),
  };
  if (!streams) {
    scenarios.reset = { turns: ["reset"], action: "failed", outcome: network };
    return scenarios;
  }
  scenarios.reset = { turns: ["reset"], outcome: { ...network, finish_missing: true } };
  scenarios.no_finish = { turns: ["no_finish"], outcome: { finish_normalized: "unknown", finish_missing: true } };
  scenarios.error_event = {
    turns: ["error_event"],
    outcome: failed({ error_kind: "server_error", retryable: true, finish_error: true }),
  };
  // The AI SDK goes on reading the model's stream when the application stops reading its own.
  if (!aiSdk) scenarios.left_early = { turns: ["hang"], application: "break", outcome: cancelled };
  return scenarios;
}

export const CASES: Case[] = (Object.keys(DRIVERS) as WireApi[]).flatMap((api) =>
  DRIVERS[api].flatMap((driver) => {
    const streams = /stream|helper/.test(driver);
    return Object.entries(scenariosOf(api, driver, streams)).map(([scenario, { outcome, ...rest }]) => ({
      driver,
      scenario,
      streams,
      calls: 1,
      outcome: { attempt: 1, ...outcome },
      ...rest,
    }));
  }),
);

/** What the server must show of a case. Only how its tries are counted depends on where the SDK stands. */
export function expectedOf({ driver, turns, calls, outcome }: Case, side: Side, versions: string) {
  const { attempt, retry_after_ms, ...rest } = outcome;
  // Nothing in the Interactions client's requests marks a retry, so below it each try is a call.
  if (side === "preloaded" && driver.startsWith("interactions") && turns.length > 1) {
    return { calls: turns.length, outcome: turns.at(-1) === "stop" ? { ...rest, attempt } : outcome };
  }
  // In `ai` 7, a stream's retry looks to the middleware like a first try.
  if (side !== "preloaded" && versions === "newest" && /^ai-.*-stream$/.test(driver)) {
    return { calls, outcome: { ...rest, ...(retry_after_ms !== undefined && { retry_after_ms }) } };
  }
  return { calls, outcome };
}
