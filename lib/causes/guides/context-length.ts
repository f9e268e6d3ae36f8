import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { CHECK_INPUT_SIZE } from "../snippets";
import type { CauseGuide } from "../types";

export const CONTEXT_LENGTH: CauseGuide = {
  title: CAUSE_LABELS.context_length,
  summary: "The prompt does not fit the model's context window, so nothing was generated.",
  happened: [
    "The window must hold the system prompt, the tool definitions, the whole history and any attachments, and with some providers the output limit as well. This is about what goes in. An answer that stopped early is Truncated, and has another fix.",
    "A conversation that has crossed the line stays across it: each new message makes it longer.",
  ],
  signals: {
    openai: "HTTP 400 with code `context_length_exceeded`.",
    anthropic: "HTTP 400 `invalid_request_error`, saying that the prompt is too long.",
    gemini: "HTTP 400 `INVALID_ARGUMENT`, saying that the input token count is over the maximum.",
    bedrock: "HTTP 400 `ValidationException`, saying that the input is too long.",
  },
  confirm: [
    "The failed call has no token count, so read the input tokens of the calls before it in the trace or session.",
    "A steady climb is history piling up. A single jump is one tool result or document: see which tool ran just before.",
    "If it fails on the first call, the document is too large, or a fallback sent the prompt to a model with a smaller window.",
  ],
  fixes: [
    {
      id: "compact-history",
      title: "Measure the prompt, and compact the history before it overflows",
      body: "Keep the system prompt, the task and the latest turns. Replace old tool results with a line each, and summarize the rest. Cut between exchanges, never between a tool call and its result. Count your system prompt and tools as well.",
      snippet: CHECK_INPUT_SIZE,
    },
    {
      id: "cap-tool-output",
      title: "Cap what a tool may return",
      body: "One unbounded query or log file can fill any window. Say that the result was shortened and how to get the rest, so that the model does not take a part for the whole.",
      snippet: {
        standalone: true,
        typescript: () => code`
        function capped(output: string, most = 20_000): string {
          if (output.length <= most) return output;
          return output.slice(0, most) + "\\n[Shortened. Narrow the query or ask for the next page.]";
        }`,
        python: () => code`
        def capped(output: str, most: int = 20_000) -> str:
            if len(output) <= most:
                return output
            return output[:most] + "\\n[Shortened. Narrow the query or ask for the next page.]"`,
      },
    },
    {
      id: "split-document",
      title: "Split a large document, or retrieve only the parts that matter",
      body: "Work through it in sections and combine the results. A model with a larger window is a fair fallback for the rare giant, but a costly cure for history that grows without bound.",
    },
  ],
  avoid: [
    "Don't raise the output limit. Where it counts against the window, that makes things worse.",
    "Don't chop characters off the front of the prompt. The instructions go first.",
  ],
  related: ["output_truncated", "invalid_request"],
};
