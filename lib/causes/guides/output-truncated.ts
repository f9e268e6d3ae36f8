import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { CHECK_BEFORE_TOOLS, CHECK_INPUT_SIZE, LOWER_REASONING, RETRY_WITH_ROOM } from "../snippets";
import type { CauseGuide } from "../types";
import { DROP_REPETITION } from "./shared-fixes";

export const OUTPUT_TRUNCATED: CauseGuide = {
  title: CAUSE_LABELS.output_truncated,
  summary: "The model was still writing when it reached the output limit, so the answer stops part-way.",
  happened: [
    "The provider counts tokens as the model writes and stops at the limit, wherever that falls: inside a sentence, a JSON object or a tool call. The model does not know the limit and does not wrap up for it.",
    "The response is an HTTP 200 and nothing throws. Unless your code reads the finish reason, the fragment goes on to the user or the next step as if it were the answer, and you pay for all of it.",
  ],
  signals: {
    openai: "`finish_reason` is `length`.",
    openai_responses: "`status` is `incomplete`, and `incomplete_details.reason` is `max_output_tokens`.",
    anthropic: "`stop_reason` is `max_tokens`, or `model_context_window_exceeded` when the window filled first.",
    gemini: "`finishReason` is `MAX_TOKENS`.",
    bedrock: "`stopReason` is `max_tokens`, or `model_context_window_exceeded` when the window filled first.",
  },
  confirm: [
    "Compare output tokens with the limit. If they are equal, as in 256 / 256, the limit did it.",
    "Open a good call of the same operation from before the trouble. A higher limit there means that a release lowered it. The same limit means that answers grew, through a new prompt, a new model or longer inputs.",
    "Look for the outcome Repetition. An answer that says one passage over and over has no end, and no limit fits it.",
    "If reasoning tokens are most of the output, the model spent the budget on thinking.",
    "If the output stopped well short of the limit and the input is very large, the context window filled. A higher limit will change nothing.",
  ],
  fixes: [
    {
      id: "raise-limit",
      title: "Raise the output limit above your longest complete answers",
      unfitted: "Raise the output limit above your longest complete answers, unless they repeat themselves",
      body: "If a release lowered the limit, putting it back ends the incident. To size it, take the longest answers that did finish and add half again. You pay for tokens written and not for the limit, so treat it as a guard against runaway output and ask for brevity in the prompt. Stay within the model's maximum output: a limit above it fails every call.",
      notes: {
        openai:
          "The parameter is `max_completion_tokens`. Reasoning models reject the older `max_tokens`, which many compatible servers still expect. Ollama takes only `max_tokens`, or `options.num_predict` in its own API.",
        openai_responses: "The parameter is `max_output_tokens`, and it covers reasoning as well as the answer.",
        anthropic:
          "The parameter is `max_tokens`. Above 21,333, or 8,192 for Opus 4 and 4.1, the client insists that you stream.",
        gemini:
          "The parameter is `maxOutputTokens` (`max_output_tokens` in Python), and it covers thinking as well as the answer.",
        bedrock:
          "The parameter is `inferenceConfig.maxTokens`. Bedrock reserves it against your tokens-per-minute quota while the call runs, so keep it near what you need.",
        ai_sdk: "The setting is `maxOutputTokens`, for every provider and in `streamText` too.",
        langgraph:
          "For an agent or a chain, set the limit where you make its chat model. Python also takes it for one call.",
      },
      snippet: {
        typescript: (sdk, { limit }) => sdk.getReply({ limit }),
        python: (sdk, { limit }) => sdk.getReply({ limit }),
      },
    },
    {
      id: "check-finish",
      title: "Never pass a truncated text on as the answer",
      body: "Some answer will outgrow any limit. Read the finish reason before the text, try once more with room to spare if the model has any, and fail openly if that is truncated too.",
      snippet: RETRY_WITH_ROOM,
    },
    {
      id: "split-task",
      title: "Ask for less, or split the task",
      body: "Where output grows with input, as in translating or extracting rows, no limit is high enough for long, and every model has a maximum. Send one section or one batch of rows per call and join the results. Where the model has merely become wordy, state a length in sentences or bullet points, which it follows better than a token count.",
    },
    {
      id: "reasoning-budget",
      title: "If reasoning used the budget, lower the effort and leave room for the answer",
      body: "Reasoning comes out of the same limit and is written first. A limit sized for the visible answer can be gone before its first word, and then the call is both truncated and empty.",
      notes: {
        anthropic:
          "Claude 4.6 and later take an effort. Earlier models take `thinking.budget_tokens`: keep `max_tokens` a full answer's length above that budget.",
        gemini: "Gemini 2.5 takes `thinkingBudget`. Later models take `thinkingLevel` instead.",
        bedrock:
          "The reasoning fields belong to the model and not to Bedrock. These are Claude's: 4.6 and later take an effort, and earlier models a budget.",
      },
      snippet: LOWER_REASONING,
    },
    {
      id: "shrink-input",
      title: "If the context window filled, shorten the input",
      body: "Input and output share one window, and the answer gets only what the prompt leaves. Measure the prompt first, and drop old turns or bulky tool results until a whole answer fits.",
      snippet: CHECK_INPUT_SIZE,
    },
    {
      id: "cut-tool-call",
      title: "If a tool call was truncated, do not run it",
      body: "The reply can hold a tool call whose arguments are half there. It may even parse. Check for truncation before you look for tools, discard the turn, and ask again with a higher limit.",
      snippet: CHECK_BEFORE_TOOLS,
    },
    {
      ...DROP_REPETITION,
      rulesOut: ["raise-limit", "check-finish", "split-task", "reasoning-budget", "shrink-input", "cut-tool-call"],
    },
  ],
  avoid: [
    "Don't retry a long answer with the same limit. An answer that was too long once is usually too long again, and each try costs the full limit.",
    "Don't close the brackets of truncated JSON to make it parse. You get a valid object with records missing and no sign that they are.",
    "Don't cache the fragment or save it into the conversation as a finished turn.",
  ],
  related: ["repetition", "tool_after_cutoff", "empty_response", "context_length"],
};
