import { expect } from "@playwright/test";
import type { Turn } from "@/server/drill/provider/stand-in";
import type { Case, Cases, Context } from "./case";
import { MODELS } from "./models";
import { ANSWER, type Step, WIRE_OF } from "./provider";

const ANY_ERROR = /./;
const ANSWERED: Case = { steps: ["stop"], requests: 1 };
const FALLBACK = "fallback-model";
const RAN_TOOL = /run.?tool.*look_up.*A1/i;

const saying = (text: string, turn: Turn = "stop"): Step => ({ turn, said: { text } });
const BAD_TOOL: Step = { turn: "tool_call", said: { tool: "no_such_tool" } };
const badRequest = (message = "Invalid value"): Step => ({ turn: "context_length", message });
const lastHas =
  (...texts: string[]): Case["check"] =>
  (sent) => {
    for (const text of texts) expect(sent.at(-1).body).toContain(text);
  };
const limitsAre =
  (...limits: number[]): Case["check"] =>
  (sent) =>
    expect(sent.map(({ limit }) => limit)).toEqual(limits);

/** Sends the conversation as the snippet left it, which the client must accept. */
const askAgain = ({ sdk }: Context) => sdk.ask({ tools: true });

/** Each way in which this provider declines, where the client passes that on. */
function declines({ base, framework, language }: Context): Turn[] {
  const ways = (["refusal", "output_block", "prompt_block"] as const).filter((way) => way in WIRE_OF[base].words);
  const hidden = (way: Turn) =>
    (way === "refusal" && base !== "anthropic" && framework === "ai_sdk") ||
    (way === "prompt_block" && framework === "langgraph" && language === "typescript");
  return ways.filter((way) => !hidden(way));
}

function connects(retries: number, timeout?: number): Cases {
  return ({ sdk, framework, language }) => {
    // In a library's TypeScript the snippet makes the call itself.
    const after = framework && language === "typescript" ? undefined : sdk.ask();
    return [
      { ...ANSWERED, after },
      { steps: ["overload"], after, hurry: true, throws: ANY_ERROR, requests: retries + 1 },
      timeout !== undefined && { steps: ["late"], after, hurry: true, timeout, throws: /time.*out|abort/i },
    ];
  };
}

const BROKEN_WORDS = {
  openai: "error",
  openai_responses: "failed",
  gemini: "MALFORMED_FUNCTION_CALL",
  bedrock: "malformed_model_output",
};

/** By `cause/fix`. A snippet that several fixes share is listed once. */
export const SNIPPET_CASES: Record<string, Cases> = {
  "output_truncated/raise-limit": ({ values }) => [{ ...ANSWERED, check: limitsAre(values.limit) }],
  "output_truncated/check-finish": ({ values: { limit }, model }) => {
    const limits = [...new Set([limit, Math.min(limit * 2, MODELS[model]?.maximum ?? limit * 2)])];
    return [
      ANSWERED,
      { steps: ["cut_off"], throws: new RegExp(`fit in ${limits.at(-1)}`), check: limitsAre(...limits) },
    ];
  },
  "output_truncated/reasoning-budget": ({ model }) => [
    // A library may leave it out for a model that it does not know.
    model in MODELS ? { ...ANSWERED, check: ([{ thinking }]) => expect(thinking).toBeDefined() } : ANSWERED,
  ],
  "output_truncated/shrink-input": ({ either, values }) => [
    { steps: [], before: either("contextWindow = 1e6;", "context_window = 1e6"), omits: ["compact"] },
    { steps: [], before: `${either("contextWindow", "context_window")} = ${values.limit + 1};`, logs: ["compact"] },
  ],
  "output_truncated/cut-tool-call": () => [
    { steps: ["tool_call"], logs: [RAN_TOOL] },
    { steps: ["cut_off_in_tool_call"], throws: /truncated/, omits: ["look_up"] },
  ],
  "output_truncated/drop-repetition": ({ values }) => [
    {
      steps: [saying("It has shipped. ".repeat(40), "cut_off"), "stop"],
      check: limitsAre(...Array(2).fill(values.present ?? 256)),
    },
    { steps: ["cut_off"], throws: /did not finish/, requests: 1 },
  ],
  "provider_refusal/check-stop-reason": (context) => [
    { ...ANSWERED, logs: [ANSWER] },
    ...declines(context).map((way) =>
      context.language === "python"
        ? { steps: [way], throws: /declined/ }
        : { steps: [way], logs: ['"declined":true'] },
    ),
  ],
  "declined_retried/stop-retrying": (context) => {
    const after = context.either("", "outcome = extract(messages)");
    return [
      { steps: [saying('{"shipped": true}')], after, logs: [/"value": ?{"shipped": ?true/] },
      ...declines(context).map((way) => ({ steps: [way], after, requests: 1, logs: [/"declined": ?true/] })),
    ];
  },
  "declined_retried/change-something": (context) => [
    ANSWERED,
    ...declines(context).flatMap((way): Case[] => [
      {
        steps: [way, "stop"],
        check: (sent) => expect(sent.map(({ model }) => model)).toEqual([context.model, FALLBACK]),
      },
      { steps: [way], throws: /Both models declined/ },
    ]),
  ],
  "content_filter/handle-as-declined": ({ language }) => {
    const steps = [badRequest("Output blocked by content filtering policy")];
    return [
      { steps: [badRequest()], throws: /Invalid value/ },
      language === "python" ? { steps, throws: /declined/ } : { steps, logs: ['"declined":true'] },
    ];
  },
  "empty_response/nudge-once": () => [
    { steps: ["tool_call"], requests: 1 },
    { steps: ["empty", "stop"], requests: 2, check: lastHas("Answer the question") },
    { steps: ["empty"], throws: /nothing, twice/ },
  ],
  "finish_error/retry-once": ({ base, framework }) => {
    // The AI SDK throws on a response that failed.
    const canBreak = base in BROKEN_WORDS && !(framework === "ai_sdk" && base === "openai_responses");
    const broken: Step = { turn: "stop", finish: BROKEN_WORDS[base] };
    return [
      ANSWERED,
      canBreak && { steps: [broken, "stop"], requests: 2 },
      canBreak && { steps: [broken], throws: /failed twice/ },
    ];
  },
  "stream_incomplete/require-finish": () => [
    { ...ANSWERED, logs: [ANSWER] },
    { steps: ["no_finish"], throws: /no finish signal|missing messageStop/ },
  ],
  "turn_incomplete/resume": () => [
    { steps: ["pause", "stop"], requests: 2, check: lastHas(ANSWER) },
    { steps: ["pause"], throws: /still paused/, requests: 6 },
  ],
  "turn_incomplete/read-reason": () => [
    ANSWERED,
    { steps: ["cut_off"], throws: /not complete/, logs: ["max_output_tokens"] },
  ],
  "pause_abandoned/handle-every-reason": () => [ANSWERED, { steps: ["pause"], throws: /Not an answer: pause_turn/ }],
  "tool_call_dropped/look-for-calls": () => [
    { steps: ["tool_call", "stop"], requests: 2, logs: [RAN_TOOL], check: lastHas("in the van") },
    { steps: ["cut_off"], throws: /truncated/ },
  ],
  "tool_error/return-error": (context) => [
    { steps: ["tool_call", "stop"], after: askAgain(context), check: lastHas("in the van") },
    { steps: [BAD_TOOL, "stop"], after: askAgain(context), check: lastHas("Use look_up") },
  ],
  "bad_tool_call/return-error": (context) => {
    const { sdk, either } = context;
    const declare = either("const ", "");
    const before = `${declare}reply = ${askAgain(context)};\n${declare}calls = ${sdk.tools.calls};`;
    return [
      { steps: ["tool_call", "stop"], before, after: askAgain(context), check: lastHas("in the van") },
      { steps: [BAD_TOOL, "stop"], before, after: askAgain(context), check: lastHas("Use look_up") },
    ];
  },
  "invalid_output/retry-with-error": () => [
    { steps: ["stop", saying('{"shipped": true}')], requests: 2, check: lastHas("corrected JSON", ANSWER) },
    { steps: ["stop"], throws: /No valid answer/, requests: 2 },
  ],
  "step_limit/raise-steps": ({ sdk, either, values }) => {
    const before = either(
      `const output = "in the van", runTools = (calls) => calls.map((call) => (${sdk.tools.result}));`,
      `output = "in the van"\ndef run_tools(calls): return [${sdk.tools.result} for call in calls]`,
    );
    return [
      { steps: ["tool_call", "stop"], before, requests: 2, check: lastHas("in the van") },
      { steps: ["tool_call"], before, throws: /No answer after/, requests: values.steps },
    ];
  },
  "step_limit/break-loop": ({ either }) => {
    const call = (order: string) =>
      either(
        `console.log(await runOnce("look_up", { order: "${order}" }));\n`,
        `print(run_once("look_up", {"order": "${order}"}))\n`,
      );
    return [
      { steps: [], after: call("A1").repeat(2) + call("A2"), omits: ["already have"] },
      { steps: [], after: call("A1").repeat(3), logs: ["already have"] },
    ];
  },
  "context_length/cap-tool-output": ({ either }) => [
    {
      steps: [],
      after: either('console.log(capped("ab"), capped("abcd", 3));', 'print(capped("ab"), capped("abcd", 3))'),
      logs: ["ab abc\n[Shortened"],
    },
  ],
  "guardrail_blocked/record-rule": () => [{ steps: [], logs: [/"lastword.guardrail": ?"card_number"/] }],
  "rate_limit/back-off": connects(5),
  "overloaded/back-off": connects(6),
  "server_error/retry": connects(3),
  "network/retry": connects(3),
  "timeout/set-deadline": connects(1, 120),
  "cancelled/name-deadlines": connects(1, 60),
  "cancelled/pass-signal": ({ language }) => [
    ANSWERED,
    language === "python"
      ? { steps: ["hang"], before: "def user_left(): return True", omits: ["show"] }
      : { steps: ["late"], before: "request = { signal: AbortSignal.timeout(50) };", throws: /time.*out|abort/i },
  ],
  "rate_limit/limit-concurrency": () => [
    {
      steps: ["stop"],
      requests: 6,
      check: (sent) => expect(Math.max(...sent.map(({ open }) => open))).toBeLessThanOrEqual(4),
    },
  ],
  "overloaded/fall-back": () => [
    {
      steps: [{ turn: "overload", except: FALLBACK }],
      hurry: true,
      check: (sent) => expect(sent.at(-1).model).toBe(FALLBACK),
    },
    { steps: [badRequest()], throws: /Invalid value/, requests: 1 },
  ],
  "quota/fail-fast": () => [
    { steps: ["quota"], hurry: true, throws: ANY_ERROR, logs: ["paused"] },
    { steps: ["rate_limit"], hurry: true, throws: ANY_ERROR, omits: ["paused"] },
  ],
  "unknown/find-in-logs": () => [{ steps: ["overload"], hurry: true, throws: ANY_ERROR, logs: [/^5(03|29) /] }],
  "unknown/record-status": () => [
    { steps: ["overload"], hurry: true, throws: ANY_ERROR, logs: [/status_code": ?5(03|29)/] },
  ],
  "network/find-code": () => [{ steps: ["reset"], hurry: true, throws: ANY_ERROR, logs: [/Error/] }],
  "auth/check-key": () => [{ steps: [], logs: ["listed-model"] }],
};
