import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const FINISH_ERROR: CauseGuide = {
  title: CAUSE_LABELS.finish_error,
  summary: "The provider accepted the request, then reported an error where the finish reason belongs.",
  happened: [
    "Generation began and went wrong. Either the model wrote a tool call or structured output that the provider could not parse, or the provider failed part-way. The status is still 200, so the SDK neither throws nor retries.",
  ],
  signals: {
    openai: "OpenAI itself has no such finish in Chat. Compatible servers and gateways send `finish_reason` `error`.",
    openai_responses: "`status` is `failed`, and `error.code` says why.",
    anthropic: "`stop_reason` is `schema_enforcement_failed`.",
    gemini: "`finishReason` is `MALFORMED_FUNCTION_CALL`, `UNEXPECTED_TOOL_CALL` or `TOO_MANY_TOOL_CALLS`.",
    bedrock: "`stopReason` is `malformed_tool_use` or `malformed_model_output`.",
  },
  confirm: [
    "Read the raw finish word. One that mentions a tool, a function or a schema points at your tool definitions. A bare `error` or `failed` points at the provider.",
    "If one operation has nearly all of them, find which tool it was about to call. If all operations on a model have them at once, it is an outage.",
  ],
  fixes: [
    {
      id: "retry-once",
      title: "Discard the reply and try once more",
      body: "Unlike a refusal, this is largely chance, and a second sample usually parses. Keep the broken turn out of the history.",
      snippet: {
        typescript: (sdk) => code`
        const broken = /error|failed|malformed|unexpected_tool|too_many_tool/i;
        for (let attempt = 0; attempt < 2; attempt++) {
          const reply = ${sdk.ask({ tools: true })};
          const finish = ${sdk.reply.finish};
          if (!broken.test(finish ?? "")) return reply;
        }
        throw new Error("Generation failed twice");`,
        python: (sdk) => code`
        import re

        broken = re.compile("error|failed|malformed|unexpected_tool|too_many_tool", re.I)
        for _ in range(2):
            reply = ${sdk.ask({ tools: true })}
            finish = ${sdk.reply.finish}
            if not broken.search(str(finish)):
                break
        else:
            raise RuntimeError("Generation failed twice")`,
      },
    },
    {
      id: "simplify-schema",
      title: "Make the tool easier to call correctly",
      body: "Flatten nested objects, replace unions with separate tools, and offer only the tools that this step needs. Long code or JSON inside a string argument is the usual culprit, because every quote in it must be escaped. Pass a path or a small patch instead.",
      notes: {
        openai: "Set `strict: true` on the function, so that its arguments are held to the schema.",
        gemini:
          "Set `toolConfig.functionCallingConfig.mode` to `VALIDATED`, or to `ANY` where a call is required. Check the output limit too: a call that runs out of room can be reported as malformed.",
      },
    },
    {
      id: "declare-tools",
      title: "Declare every tool that the prompt or the history mentions",
      body: "A model that has read about a tool will try to call it. If you withdraw tools for a final answer, say so in the prompt.",
    },
  ],
  avoid: [
    "Don't dig the intended call out of the error text and run it.",
    "Don't trust a gateway's `stop`. Some rewrite finish words that they don't know, so look for the provider's native one.",
  ],
  related: ["server_error", "tool_error", "output_truncated"],
};
