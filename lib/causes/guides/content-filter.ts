import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const CONTENT_FILTER: CauseGuide = {
  title: CAUSE_LABELS.content_filter,
  summary: "The provider's policy filter ended the call with an error instead of a response.",
  happened: [
    "This is a block that throws. Usually the prompt was screened and turned away before the model ran. Because it is an HTTP 400, it tends to be handled as a bug in the request, and the user is told that something went wrong and to try again.",
    "The filter reads all that you send, so the trigger may be a retrieved page or your own system prompt rather than the user's words.",
  ],
  signals: {
    openai:
      "HTTP 400 with a code such as `content_policy_violation` or `invalid_prompt`. Azure's code is `content_filter`: its message speaks of the response, but it means the prompt.",
    anthropic:
      "HTTP 400 saying that the output was blocked by the content filtering policy. This one is about the answer.",
    gemini: "Gemini blocks inside an HTTP 200. An error of this kind came from a gateway or a framework in between.",
    bedrock:
      "Bedrock's guardrails block inside an HTTP 200. An error of this kind came from the model's own provider or a gateway.",
  },
  confirm: [
    "Look at who blocked it, the prompt or the answer, and at the provider's code, which may name the policy.",
    'Replay your system prompt with a harmless question. If that is rejected too, the fault is in the template. Wording such as "ignore earlier instructions" can look like a jailbreak.',
    "Check whether one user or one document accounts for most of them.",
  ],
  fixes: [
    {
      id: "handle-as-declined",
      title: "Catch it and tell the user that the request was declined",
      body: "Separate it from other bad requests, don't retry the job, and keep the rejected message out of the conversation's history.",
      snippet: {
        typescript: (sdk) => code`
        const policy = /content.(filter|policy|management)|usage policy|safety system/i;
        try {
          return ${sdk.ask()};
        ${sdk.catchError}
          if (${sdk.isHttpError} && policy.test(error.message)) {
            return { declined: true };
          }
          throw ${sdk.caught};
        }`,
        python: (sdk) => code`
        import re

        policy = re.compile("content.(filter|policy|management)|usage policy|safety system", re.I)
        try:
            reply = ${sdk.ask()}
        except ${sdk.error.type} as error:
            if policy.search(str(error)):
                raise PermissionError("The provider declined this request") from error
            raise`,
      },
    },
    {
      id: "change-prompt",
      title: "Find the passage that trips the filter, and stop sending it",
      body: "Halve the context until the request passes. Often the task does not need the passage at all: a quoted email thread, an exploit string in a log, a whole page where one paragraph would do.",
    },
    {
      id: "adjust-filter",
      title: "If the work is legitimate, have the filter adjusted or use another model",
      body: "Security, medical and moderation products meet these filters in ordinary use. Take a few request ids to the provider, and meanwhile route that operation to a model whose policy allows it.",
      notes: { openai: "On Azure you can set the severity threshold of each category for a deployment." },
    },
  ],
  avoid: [
    "Don't retry the same prompt. The verdict will be the same, and repeated violations can count against the account.",
    "Don't encode or obfuscate the text to slip it through.",
  ],
  related: ["provider_refusal", "declined_retried", "guardrail_blocked"],
};
