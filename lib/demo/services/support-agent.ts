import { ABORTED, ANTHROPIC_FAILS } from "../failures";
import { GPT, SONNET } from "../models";
import { openSession } from "../people";
import type { CallRequest, ProviderReply } from "../provider";
import type { DemoSpan, Recorder } from "../recorder";
import { stated } from "../senders/stated";
import { ALWAYS, hours, type Service } from "../service";
import { agent, call, callWithRetries, fetchFrom, handleRequest, query, runTool, tokens } from "../steps";

const SYSTEM_PROMPT_TOKENS = 2100;

function passesGuardrail(trace: Recorder): boolean {
  const blocked = trace.random.chance(0.018);
  const verdict = blocked ? { "lastword.blocked": true, "lastword.block_source": "guardrail" } : {};
  const attributes = { "lastword.guardrail": "card-numbers", ...verdict };
  trace.leaf(
    { name: "guardrail card-numbers", scope: "agents", kind: "internal", attributes },
    trace.random.around(18),
  );
  return !blocked;
}

function trackParcel(trace: Recorder, span: DemoSpan): void {
  const down = trace.random.chance(0.06);
  fetchFrom(trace, "carrier.example", down ? 503 : 200);
  if (down) span.error = { type: "CarrierUnavailableError", message: "The carrier did not answer" };
}

/** Anthropic has a bad half hour, long over by the time of the incident. Retries and the fallback absorb it. */
function overloadRisk({ storyMinute }: Recorder): number {
  return storyMinute >= hours(-9.5) && storyMinute < hours(-9) ? 0.5 : 0.004;
}

function turn(trace: Recorder, step: number, tool?: string): ProviderReply {
  const request: CallRequest = {
    model: SONNET,
    prompt: `Where is order ${trace.random.hex(8)}?`,
    inputTokens: SYSTEM_PROMPT_TOKENS + tokens(trace, 700, 0.6) + step * 450,
    cachedTokens: SYSTEM_PROMPT_TOKENS,
    maxTokens: 1024,
    answer: tool ? [75, 0.3] : [210, 0.58],
    stream: true,
    tool,
    risks: [
      [ANTHROPIC_FAILS.overloaded, overloadRisk(trace)],
      [ANTHROPIC_FAILS.rateLimit, 0.008],
      [ANTHROPIC_FAILS.invalid, step > 0 ? 0.008 : 0],
      [ABORTED, tool ? 0 : 0.02],
      ["stream_cut", 0.012],
      ["refusal", step === 0 ? 0.016 : 0],
      ["empty", step > 0 && !tool ? 0.025 : 0],
    ],
  };
  const fallback = { ...request, model: GPT, cachedTokens: undefined, risks: [] };
  const reply = callWithRetries(trace, stated, request, fallback);
  const tryElsewhere = reply.ending === "refusal" && trace.random.chance(0.5);
  return tryElsewhere ? call(trace, stated, fallback) : reply;
}

function converse(trace: Recorder): ProviderReply | null {
  if (!passesGuardrail(trace)) return null;
  const tools = ["lookup_order", "track_parcel"].slice(0, trace.random.integer(0, 2));
  for (const [step, tool] of tools.entries()) {
    const reply = turn(trace, step, tool);
    if (reply.ending !== "tool") return reply;
    runTool(trace, reply, (span) => (step === 0 ? query(trace, "SELECT", "orders") : trackParcel(trace, span)));
  }
  return turn(trace, tools.length);
}

function chat(trace: Recorder): void {
  const version = { "lastword.prompt_version": trace.storyMinute < hours(-6) ? "support-7" : "support-8" };
  handleRequest(trace, "POST /api/chat", { ...openSession(trace), "http.route": "/api/chat" }, () =>
    agent(trace, "support", version, () => converse(trace)),
  );
}

/** A check in staging, whose key was revoked for a few hours. */
function smokeTest(trace: Recorder): void {
  const revoked = trace.storyMinute >= hours(-15) && trace.storyMinute < hours(-11);
  handleRequest(trace, "smoke-test", {}, () =>
    call(trace, stated, {
      model: SONNET,
      prompt: "Reply with one short sentence.",
      inputTokens: 24,
      maxTokens: 128,
      answer: [16, 0.2],
      risks: [[ANTHROPIC_FAILS.auth, revoked ? 1 : 0]],
    }),
  );
}

export const SUPPORT_AGENT: Service = {
  name: "support-agent",
  language: "nodejs",
  releases: [
    ["3.18.0", ALWAYS],
    ["3.19.0", hours(-6)],
    ["3.19.1", hours(-1)],
  ],
  routes: [
    { perMinute: 0.55, run: chat },
    { perMinute: 0.05, environment: "staging", run: smokeTest },
  ],
};
