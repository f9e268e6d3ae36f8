import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { LOG_FAILURE } from "../snippets";
import type { CauseGuide } from "../types";

export const INVALID_REQUEST: CauseGuide = {
  title: CAUSE_LABELS.invalid_request,
  summary: "The provider rejected the request as it was written, before the model saw it.",
  happened: [
    "A parameter, a message or a schema broke the API's rules. The provider's message nearly always names the field. Lastword keeps error messages only with content capture on, because they can quote the prompt.",
  ],
  signals: {
    openai: "HTTP 400 or 422. `error.param` names the field.",
    anthropic:
      "HTTP 400 `invalid_request_error`, whose message starts with the path of the field, or 413 for too many bytes.",
    gemini: "HTTP 400 `INVALID_ARGUMENT`.",
    bedrock: "HTTP 400 `ValidationException`.",
  },
  confirm: [
    "If every call of an operation fails since a release or a change of model, a parameter is wrong for that model.",
    "If only later turns of a conversation fail, and that session never recovers, its stored history is malformed.",
    "If it follows certain inputs, look for an empty message, an unsupported file type or an oversized image.",
  ],
  fixes: [
    {
      id: "read-message",
      title: "Read the provider's message, which names the field",
      body: "Do this before guessing. Some senders record only the status, and then an overlong prompt or spent credit can land here too.",
      snippet: LOG_FAILURE,
    },
    {
      id: "match-model",
      title: "Send only the parameters that this model takes",
      body: "Keep settings per model rather than one set for all. The usual offenders are a sampling setting that a reasoning model does not allow, and an output limit above the model's maximum.",
      notes: {
        openai: "Reasoning models want `max_completion_tokens` in place of `max_tokens`.",
        openai_responses:
          "The limit is `max_output_tokens` here, and tools are declared without the `function` wrapper that Chat uses.",
      },
    },
    {
      id: "repair-history",
      title: "Keep every tool call paired with its result",
      body: "Each tool call in the history needs its result straight after it. Pairs break when a tool throws, when the user interrupts, and when trimming cuts between the two. Trim whole exchanges, record a failure as the result, and return reasoning blocks and their signatures untouched.",
    },
  ],
  avoid: [
    "Don't retry it unchanged. Only a 409 conflict can pass on a second try.",
    "Don't have a gateway silently drop unsupported parameters. The one that it drops may be your output limit or your schema.",
  ],
  related: ["context_length", "tool_error", "model_not_found"],
};
