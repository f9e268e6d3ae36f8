import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { FALL_BACK_WHEN_DECLINED } from "../snippets";
import type { CauseGuide } from "../types";

export const PROVIDER_REFUSAL: CauseGuide = {
  title: CAUSE_LABELS.provider_refusal,
  summary: "The model declined the request, or the provider's filter stopped the prompt or the answer.",
  happened: [
    "A refusal is the model's own decision. A block comes from a filter beside the model, which either turns the prompt away or stops the answer while it is being written.",
    "Both arrive as a successful response. The text may be missing, may break off, or may be a polite apology that your code takes for the result. Harmless work trips these checks too, security tooling most of all, and also medicine, chemistry and moderation.",
  ],
  signals: {
    openai:
      "A refusal fills `message.refusal` while `finish_reason` stays `stop`. A block has `finish_reason` `content_filter`.",
    openai_responses:
      "A refusal is a content part of type `refusal` in a `completed` response. A block has `incomplete_details.reason` `content_filter`.",
    anthropic: "`stop_reason` is `refusal`, and `stop_details.category` may name the policy.",
    gemini:
      "A blocked prompt has `promptFeedback.blockReason` and no candidate. A blocked answer has a `finishReason` such as `SAFETY`, `RECITATION` or `PROHIBITED_CONTENT`.",
    bedrock:
      "`stopReason` is `guardrail_intervened` or `content_filtered`, and the text may be the guardrail's stock message.",
  },
  confirm: [
    "Look at who blocked it. If it was on the prompt, the model wrote nothing and the trigger is in what you sent. If it was on the answer, the trigger is in what the model began to write.",
    "See whether a few users account for most of them. Then the provider may well be right.",
    "If they are spread over many users of one operation, suspect what those calls share: the system prompt, a retrieved document or a tool's output. Check whether they began with a prompt version or a model.",
  ],
  fixes: [
    {
      id: "check-stop-reason",
      title: "Check the stop reason before you read the text",
      body: "Give a declined request its own branch. Tell the user that it was declined, and throw away any partial text, including what you have already streamed to the screen.",
      snippet: {
        typescript: (sdk) => code`
        const reply = ${sdk.ask()};
        const declined =
          ${sdk.reply.declined.replaceAll("\n  ", "\n")};
        if (declined) return { declined: true };
        return { text: ${sdk.reply.text} };`,
        python: (sdk) => code`
        reply = ${sdk.ask()}
        declined = ${sdk.reply.declined}
        if declined:
            raise PermissionError("The provider declined this request")
        text = ${sdk.reply.text}`,
      },
    },
    {
      id: "change-prompt",
      title: "If the prompt was declined, change what you send",
      body: "Replay one example, removing half of the context at a time, until you find the passage that trips it. Send only the part of a document or log that the task needs, and say truthfully in the system prompt who is asking and why. In a conversation, take the declined turn out of the history, or it will sink the turns after it.",
      notes: {
        gemini:
          "`safetySettings` moves the thresholds behind `SAFETY` only. `PROHIBITED_CONTENT` cannot be configured.",
        bedrock:
          "The guardrail is your own AWS resource. Set `guardrailConfig.trace` to `enabled` to see which of its policies fired.",
        openai:
          "On Azure the filter's thresholds belong to your deployment, and `content_filter_results` names the category.",
      },
    },
    {
      id: "change-output",
      title: "If the answer was blocked, ask for a different kind of answer",
      body: "Filters on the output often fire when the model quotes its source: an abusive message, personal data, a licensed text. Ask for a label, a summary or line numbers instead of the passage itself.",
      notes: {
        gemini:
          "`RECITATION` means that the answer followed known text too closely. Ask for it in the model's own words.",
      },
    },
    {
      id: "fall-back",
      title: "For legitimate work, fall back to another model once, then stop",
      body: "Models draw the line in different places. If the work is within the provider's usage policy, try one other model, and treat a second refusal as the answer. If your whole product sits near the line, ask the provider about access for your use case.",
      snippet: FALL_BACK_WHEN_DECLINED,
    },
  ],
  avoid: [
    "Don't send the same prompt to the same model again. It will be declined again.",
    "Don't detect refusals by searching the text for an apology. The wording changes with the model and the language.",
    "Don't disguise a request to get it past the filter. That breaks the provider's terms and puts the account at risk.",
  ],
  related: ["declined_retried", "content_filter", "guardrail_blocked"],
};
