import { code } from "./code";
import type { ClientSettings } from "./sdks/sdk";
import type { Writer } from "./sdks/writer";
import type { Snippet, SnippetValues } from "./types";

// Snippets that more than one guide shows.

export function clientWith(settings: ClientSettings): Snippet {
  return { typescript: (sdk) => sdk.connect(settings), python: (sdk) => sdk.connect(settings) };
}

export const LIST_MODELS: Snippet = { typescript: (sdk) => sdk.listModels, python: (sdk) => sdk.listModels };

function thinkLess(sdk: Writer, { limit, measured, maximum = Infinity, thinking }: SnippetValues): string | undefined {
  if (thinking === "none") return undefined;
  // Above the thinking budget that the snippets set, and generous where nothing was measured.
  const room = Math.min(maximum, Math.max(limit, measured ? 2048 : 8192));
  return sdk.getReply({ limit: room, lowReasoning: thinking });
}

export const LOWER_REASONING: Snippet = { typescript: thinkLess, python: thinkLess };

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
    try {
      return ${sdk.ask()};
    ${sdk.catchError}
      if (${sdk.isHttpError}) {
        // The message can quote the prompt: log it only where prompts may go.
        console.error(${sdk.error.status}, ${sdk.error.details}, error.message);
      }
      throw ${sdk.caught};
    }`,
  python: (sdk) => code`
    try:
        reply = ${sdk.ask()}
    except ${sdk.error.type} as error:
        # The message can quote the prompt: log it only where prompts may go.
        print(${sdk.error.status}, ${sdk.error.details}, error)
        raise`,
};

export const FALL_BACK_ON_5XX: Snippet = {
  typescript: (sdk) => code`
    try {
      return ${sdk.ask()};
    ${sdk.catchError}
      const theirFault = ${sdk.isHttpError} && Number(${sdk.error.status}) >= 500;
      if (!theirFault) throw ${sdk.caught};
      return ${sdk.ask({ model: "fallbackModel" })};
    }`,
  python: (sdk) => code`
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
    ${sdk.getReply({ limit, tools: true })}
    if (${sdk.reply.cutOff}) {
      // Run none of its tool calls, and keep this turn out of the history.
      throw new Error("The answer was truncated, perhaps inside a tool call");
    }
    const calls = ${sdk.tools.calls};
    for (const call of calls) await runTool(${sdk.tools.name}, ${sdk.tools.input});`,
  python: (sdk, { limit }) => code`
    ${sdk.getReply({ limit, tools: true })}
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

/** Twice the limit, as far as the model can write. */
function secondLimit({ limit, maximum = Infinity }: SnippetValues): number {
  return Math.min(limit * 2, maximum);
}

export const RETRY_WITH_ROOM: Snippet = {
  typescript(sdk, values): string {
    const [limit, most] = [values.limit, secondLimit(values)];
    const fail = `throw new Error("The answer does not fit in ${most} tokens");`;
    if (most === limit) {
      return code`
        ${sdk.getReply({ limit })}
        if (${sdk.reply.cutOff}) {
          // The model can write no more, so another try would end the same way.
          ${fail}
        }`;
    }
    return code`
      for (const limit of [${limit}, ${most}]) {
        ${sdk.getReply({ limit: "limit" }, most)}
        const cutOff = ${sdk.reply.cutOff};
        if (!cutOff) return reply;
      }
      ${fail}`;
  },
  python(sdk, values): string {
    const [limit, most] = [values.limit, secondLimit(values)];
    const fail = `raise RuntimeError("The answer does not fit in ${most} tokens")`;
    if (most === limit) {
      return code`
        ${sdk.getReply({ limit })}
        if ${sdk.reply.cutOff}:
            # The model can write no more, so another try would end the same way.
            ${fail}`;
    }
    return code`
      for limit in (${limit}, ${most}):
          ${sdk.getReply({ limit: "limit" }, most)}
          cut_off = ${sdk.reply.cutOff}
          if not cut_off:
              break
      else:
          ${fail}`;
  },
};
