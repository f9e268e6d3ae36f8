import { expect } from "@playwright/test";
import type { Framework } from "@/lib/causes/frameworks";
import type { RecipeKey } from "@/lib/causes/frameworks/framework";
import type { Case, Cases } from "./case";
import type { Step } from "./provider";

const UNFINISHED = "unfinished";
const JSON_ANSWER: Step = { turn: "stop", said: { text: '{"shipped": true}' } };
const UNKNOWN_TOOL: Step = { turn: "tool_call", said: { tool: "no_such_tool" } };
const BAD_ARGUMENTS: Step = { turn: "tool_call", said: { arguments: {} } };
const toolCall = (tool: string, given: object): Step => ({ turn: "tool_call", said: { tool, arguments: given } });

/** For a snippet that only sets something up: each driver's `finish` takes that, and runs the agent. */
const finishing = (name: string) => `await finish(${name})`;

/** The model asks for a tool for ever. `extra` calls force an answer at the limit. */
function stopsAtLimit({ extra = 0, ...rest }: Partial<Case> & { extra?: number } = {}): Cases {
  return ({ values }) => [{ steps: ["tool_call"], requests: values.steps + extra, ...rest }];
}

function noticesLimit(answer: Step = "stop"): Cases {
  return () => [
    { steps: ["tool_call"], logs: [UNFINISHED] },
    { steps: ["tool_call", answer], omits: [UNFINISHED] },
  ];
}

function sendsSchema(after?: string, answer = JSON_ANSWER, field = /"shipped": ?\{/): Cases {
  return () => [{ steps: [answer], after, check: ([{ body }]) => expect(body).toMatch(field) }];
}

function goesOn(bad: Step, after?: string): Cases {
  return () => [{ steps: [bad, "stop"], after, requests: 2 }];
}

export const RECIPE_CASES: Record<Framework, Partial<Record<RecipeKey, Cases>>> = {
  langgraph: { limit: stopsAtLimit({ throws: /recursion limit/i }), atLimit: noticesLimit(), schema: sendsSchema() },
  openai_agents: {
    limit: stopsAtLimit({ throws: /max turns/i }),
    atLimit: noticesLimit(),
    schema: sendsSchema(finishing("agent")),
    badTool: goesOn(UNKNOWN_TOOL),
  },
  pydantic_ai: {
    limit: stopsAtLimit({ throws: /request_limit/ }),
    atLimit: noticesLimit(),
    schema: sendsSchema(finishing("agent")),
    badTool: () => [{ steps: [BAD_ARGUMENTS, BAD_ARGUMENTS, "stop"], after: finishing("agent"), requests: 3 }],
  },
  ai_sdk: { limit: stopsAtLimit(), atLimit: noticesLimit(), schema: sendsSchema(), badTool: goesOn(UNKNOWN_TOOL) },
  mastra: { limit: stopsAtLimit(), atLimit: noticesLimit(), schema: sendsSchema() },
  google_adk: {
    limit: stopsAtLimit({ after: finishing("events"), throws: /llm calls limit/i }),
    atLimit: noticesLimit(),
    schema: sendsSchema(finishing("agent")),
    badTool: goesOn(toolCall("look_up", { order: "none" }), finishing("app")),
  },
  crewai: {
    limit: ({ values: { steps } }) => [
      {
        steps: [...Array(steps).fill("tool_call"), "stop"],
        after: finishing("agent"),
        requests: steps + 1,
        check: (sent) => expect(sent.at(-1).body).toMatch(/final answer/i),
      },
    ],
    atLimit: () => [
      { steps: ["stop"], after: finishing("task"), requests: 1 },
      { steps: [{ turn: "stop", said: { text: "A guess." } }], after: finishing("task"), throws: /not finished/ },
    ],
    schema: sendsSchema(finishing("task"), JSON_ANSWER, /shipped\\?": ?\{/),
  },
  strands: {
    limit: stopsAtLimit(),
    atLimit: noticesLimit(),
    schema: sendsSchema(undefined, toolCall("Answer", { shipped: true })),
  },
  smolagents: {
    limit: stopsAtLimit({ extra: 1 }),
    atLimit: noticesLimit(toolCall("final_answer", { answer: "Shipped." })),
    schema: sendsSchema(
      finishing("agent"),
      { turn: "stop", said: { text: '{"thought": "Done.", "code": "final_answer(1)"}' } },
      /"json_schema"/,
    ),
  },
  claude_agent: {
    limit: stopsAtLimit({ after: finishing("messages"), throws: /maximum number of turns/ }),
    atLimit: noticesLimit(),
    schema: (context) =>
      sendsSchema(
        finishing(context.either("messages", "options")),
        toolCall("StructuredOutput", { shipped: true }),
      )(context),
  },
};
