import { code } from "./code";
import type { Snippet, SnippetValues } from "./types";

// Snippets that more than one guide shows.

export function clientWith(settings: { retries: number; timeoutSeconds?: number }): Snippet {
  return { typescript: (sdk) => sdk.connect(settings), python: (sdk) => sdk.connect(settings) };
}

export const LIST_MODELS: Snippet = { typescript: (sdk) => sdk.listModels, python: (sdk) => sdk.listModels };

/** Above the thinking budget that the snippets set, and generous where nothing was measured. */
function roomToReason({ limit, measured }: SnippetValues): number {
  return Math.max(limit, measured ? 2048 : 8192);
}

export const LOWER_REASONING: Snippet = {
  typescript: (sdk, values) => `const reply = ${sdk.ask({ limit: roomToReason(values), lowReasoning: true })};`,
  python: (sdk, values) => `reply = ${sdk.ask({ limit: roomToReason(values), lowReasoning: true })}`,
};

export const REQUIRE_FINISH: Snippet = {
  typescript: (sdk) => code`
    ${sdk.stream}
    if (!finish) throw new Error("The stream ended with no finish signal");`,
  python: (sdk) => code`
    ${sdk.stream}
    if finish is None:
        raise ConnectionError("The stream ended with no finish signal")`,
};

export const LOG_FAILURE: Snippet = {
  typescript: (sdk) => code`
    ${sdk.error.imports}

    try {
      return ${sdk.ask()};
    } catch (error) {
      if (error instanceof ${sdk.error.type}) {
        // The message can quote the prompt: log it only where prompts may go.
        console.error(${sdk.error.status}, ${sdk.error.details}, error.message);
      }
      throw error;
    }`,
  python: (sdk) => code`
    ${sdk.error.imports}

    try:
        reply = ${sdk.ask()}
    except ${sdk.error.type} as error:
        # The message can quote the prompt: log it only where prompts may go.
        print(${sdk.error.status}, ${sdk.error.details}, error)
        raise`,
};

export const FALL_BACK_ON_5XX: Snippet = {
  typescript: (sdk) => code`
    ${sdk.error.imports}

    try {
      return ${sdk.ask()};
    } catch (error) {
      const theirFault = error instanceof ${sdk.error.type} && Number(${sdk.error.status}) >= 500;
      if (!theirFault) throw error;
      return ${sdk.ask({ model: "fallbackModel" })};
    }`,
  python: (sdk) => code`
    ${sdk.error.imports}

    try:
        reply = ${sdk.ask()}
    except ${sdk.error.type} as error:
        if ${sdk.error.status} < 500:
            raise
        reply = ${sdk.ask({ model: "fallback_model" })}`,
};

export const FALL_BACK_WHEN_DECLINED: Snippet = {
  typescript: (sdk) => code`
    for (const candidate of [model, fallbackModel]) {
      const reply = ${sdk.ask({ model: "candidate" })};
      const declined =
        ${sdk.reply.declined.replaceAll("\n  ", "\n")};
      if (!declined) return reply;
    }
    throw new Error("Both models declined this request");`,
  python: (sdk) => code`
    for candidate in (model, fallback_model):
        reply = ${sdk.ask({ model: "candidate" })}
        declined = ${sdk.reply.declined}
        if not declined:
            break
    else:
        raise RuntimeError("Both models declined this request")`,
};

export const CHECK_BEFORE_TOOLS: Snippet = {
  typescript: (sdk, { limit }) => code`
    const reply = ${sdk.ask({ limit, tools: true })};
    if (${sdk.reply.cutOff}) {
      // Run none of its tool calls, and keep this turn out of the history.
      throw new Error("The answer was truncated, perhaps inside a tool call");
    }
    const calls = ${sdk.tools.calls};
    for (const call of calls) await runTool(${sdk.tools.name}, ${sdk.tools.input});`,
  python: (sdk, { limit }) => code`
    reply = ${sdk.ask({ limit, tools: true })}
    if ${sdk.reply.cutOff}:
        # Run none of its tool calls, and keep this turn out of the history.
        raise RuntimeError("The answer was truncated, perhaps inside a tool call")
    calls = ${sdk.tools.calls}
    for call in calls:
        run_tool(${sdk.tools.name}, ${sdk.tools.input})`,
};

export const RESUME_PAUSED_TURN: Snippet = {
  api: "anthropic",
  typescript: (sdk) => code`
    for (let resumed = 0; resumed <= 5; resumed++) {
      const reply = ${sdk.ask({ tools: true })};
      if (reply.stop_reason !== "pause_turn") return reply;
      // Its own turn goes back as it came, with no user message after it.
      ${sdk.reply.keep}
    }
    throw new Error("The turn is still paused after 5 resumes");`,
  python: (sdk) => code`
    for _ in range(6):
        reply = ${sdk.ask({ tools: true })}
        if reply.stop_reason != "pause_turn":
            break
        # Its own turn goes back as it came, with no user message after it.
        ${sdk.reply.keep}
    else:
        raise RuntimeError("The turn is still paused after 5 resumes")`,
};

export const CHECK_INPUT_SIZE: Snippet = {
  typescript: (sdk, { limit }) => code`
    ${sdk.countTokens}
    const roomForAnswer = ${limit};
    if (size + roomForAnswer > contextWindow) messages = await compact(messages);`,
  python: (sdk, { limit }) => code`
    ${sdk.countTokens}
    room_for_answer = ${limit}
    if size + room_for_answer > context_window:
        messages = compact(messages)`,
};
