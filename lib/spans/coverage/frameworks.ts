import type { RunEnding } from "@/lib/outcome/endings";

/** What a framework's usual instrumentation leaves out about how runs end. In its texts, backticks mark code. */
export interface FrameworkProfile {
  /** For a Python framework, also the key of its set-up. */
  key: string;
  name: string;
  language: "Python" | "Node";
  /** The endings that it misses, always or in some runs. */
  hidden: RunEnding[];
  /** What those runs show as. */
  why: string;
  fix: string;
}

function stateEnding(when: string): string {
  return `Set \`lastword.ending\` ${when}.`;
}

const ON_CANCEL = "to `cancelled` where you catch `CancelledError`";

export const FRAMEWORK_PROFILES: FrameworkProfile[] = [
  {
    key: "langgraph",
    name: "LangGraph",
    language: "Python",
    hidden: [],
    why: "Every ending that was tried shows, through OpenInference and through LangSmith's export.",
    fix: "Leave inputs and outputs recorded: a middleware's step limit shows only in the graph's output.",
  },
  {
    key: "openai-agents",
    name: "OpenAI Agents SDK",
    language: "Python",
    hidden: ["cancelled"],
    why: "A cancelled call's span is empty, so the run shows as Unknown.",
    fix: stateEnding(ON_CANCEL),
  },
  {
    key: "pydantic-ai",
    name: "Pydantic AI",
    language: "Python",
    hidden: [],
    why: "Every ending that was tried shows. A deadline of your own, such as `asyncio.wait_for`, shows as Cancelled.",
    fix: "Leave `include_content` on: a wait for approval shows only in the result.",
  },
  {
    key: "google-adk",
    name: "Google ADK",
    language: "Python",
    hidden: ["blocked", "cancelled", "guardrail"],
    why: "A blocked prompt and a cancelled task show as Unknown; a blocked answer is seen. A callback that replies in the model's place shows as Answered.",
    fix: `${stateEnding(`to \`blocked\` by an event's \`error_code\`, to \`guardrail\` in the callback, and ${ON_CANCEL}`)} Record messages, as the set-up does: waits and tool loops show only there.`,
  },
  {
    key: "litellm",
    name: "LiteLLM",
    language: "Python",
    hidden: ["cancelled", "step_limit", "invalid_output", "waiting", "guardrail"],
    why: "It sees single calls, and nothing of your loop around them. A cancelled call leaves no span.",
    fix: "Give your loop a span whose `gen_ai.operation.name` is `invoke_agent`, and set `lastword.ending` on it where the loop stops.",
  },
  {
    key: "strands",
    name: "Strands Agents",
    language: "Python",
    hidden: ["refusal", "guardrail", "step_limit"],
    why: "OpenAI's refusal is dropped, and a hook that cancels the invocation or a graph that reaches its limit is recorded as a normal end. These show as Answered, and a swarm's limit as Ended on a tool.",
    fix: stateEnding(
      "to `guardrail` in the hook, to `step_limit` when a graph or swarm returns `FAILED` at its limit, and to `refusal` or `empty_response` when the result has no text",
    ),
  },
  {
    key: "langgraph-js",
    name: "LangGraph.js",
    language: "Node",
    hidden: ["refusal"],
    why: "Through OpenInference and Langfuse, OpenAI's refusal shows as Answered.",
    fix: "Add the OpenAI client's own instrumentation, or set `lastword.ending` to `refusal`.",
  },
  {
    key: "openai-agents-js",
    name: "OpenAI Agents SDK",
    language: "Node",
    hidden: ["waiting"],
    why: "A wait for approval shows as Ended on a tool.",
    fix: stateEnding("to `waiting` when the result has `interruptions`"),
  },
  {
    key: "ai-sdk",
    name: "Vercel AI SDK",
    language: "Node",
    hidden: ["step_limit", "waiting", "cancelled", "invalid_output", "refusal"],
    why: "`stopWhen`, an approval and a stream aborted between steps show as Ended on a tool. A stream's invalid output shows as Answered, and OpenAI's refusal as Blocked.",
    fix: stateEnding("from the result's `steps` and approval requests, in `onAbort`, and where `output` rejects"),
  },
  {
    key: "mastra",
    name: "Mastra",
    language: "Node",
    hidden: ["step_limit", "refusal"],
    why: "`maxSteps` is not recorded, so that run shows as Ended on a tool. OpenAI's refusal shows as Blocked.",
    fix: stateEnding("to `step_limit` when the result has `maxSteps` steps and finished on `tool-calls`"),
  },
];
