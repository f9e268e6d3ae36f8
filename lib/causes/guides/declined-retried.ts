import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { FALL_BACK_WHEN_DECLINED } from "../snippets";
import type { CauseGuide } from "../types";

export const DECLINED_RETRIED: CauseGuide = {
  title: CAUSE_LABELS.declined_retried,
  summary: "A refused or blocked request was sent again, unchanged, to the same model.",
  happened: [
    "Something in your stack took a decision for a glitch. The same prompt will be declined again, so the user waits longer for the same result, and the provider sees an account that keeps pressing a request it turned down.",
    "The retry is seldom deliberate. Usually the refusal fails to parse as the JSON you expected, and a general retry catches the parse error.",
  ],
  confirm: [
    "Open an example: two calls to one model with the same prompt, the first of them declined.",
    "The gap between them shows who retried. None suggests a validation loop, a second or so a backoff wrapper, and longer a job queue.",
  ],
  fixes: [
    {
      id: "stop-retrying",
      title: "Check for a refusal before parsing, and do not retry it",
      body: "Return it as a result, or raise an error that your retry wrapper and your queue both know to be final.",
      snippet: {
        typescript: (sdk) => code`
        const reply = ${sdk.ask()};
        const declined =
          ${sdk.reply.declined.replaceAll("\n  ", "\n")};
        // Returned, not thrown, so that no retry wrapper sees it.
        if (declined) return { declined: true };
        return { value: JSON.parse(${sdk.reply.text}) };`,
        python: (sdk) => code`
        def extract(messages):
            reply = ${sdk.ask()}
            declined = ${sdk.reply.declined}
            # Returned, not raised, so that no retry wrapper sees it.
            if declined:
                return {"declined": True}
            return {"value": json.loads(${sdk.reply.text})}`,
      },
    },
    {
      id: "change-something",
      title: "If you do try again, change the request or the model",
      body: "Leave out the passage that set it off, or, for work within the provider's policy, ask one other model. Then stop.",
      snippet: FALL_BACK_WHEN_DECLINED,
    },
    {
      id: "retry-allowlist",
      title: "Retry only the failures that pass by themselves",
      body: "Those are rate limits, overload, server errors, timeouts and broken connections. Name them in your retry policy instead of catching every exception.",
    },
  ],
  avoid: [
    "Don't raise the temperature and keep asking until one gets through.",
    "Don't offer a Try again button on a declined message. Offer to edit it.",
  ],
  related: ["provider_refusal", "content_filter"],
};
