import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const GUARDRAIL_BLOCKED: CauseGuide = {
  title: CAUSE_LABELS.guardrail_blocked,
  summary: "A check in your own application stopped the request or the answer.",
  happened: [
    "The provider had no part in this, so it is kept apart from Blocked and does not move that rate. A guardrail that fires is often doing its job. The question is whether these particular blocks were right.",
  ],
  confirm: [
    "See which guardrail span fired, and whether it ran before the model call or after it.",
    "Many blocks from a few users look like abuse. One block each from many users looks like a rule that is too broad.",
    "If the rate jumped, look for a release that changed the rule, or a prompt version that changed what the model writes.",
    "If it blocks everything, check whether the classifier behind it is down and the guardrail is failing closed.",
  ],
  fixes: [
    {
      id: "review-sample",
      title: "Read a sample of the blocked requests before changing the rule",
      body: "Take twenty from your own logs by trace id, and sort them into right and wrong. Keep both piles as tests for the rule. Then narrow it for the operation where it misfires, and leave it as it is elsewhere.",
    },
    {
      id: "record-rule",
      title: "Record which rule fired",
      body: "A short code on the guardrail's span tells the rules apart without storing any text. Give a failure of the check itself a different code.",
      snippet: {
        standalone: true,
        typescript: () => code`
        if (verdict.blocked) {
          span.setAttributes({
            "lastword.guardrail": verdict.rule, // such as "card_number"
            "lastword.blocked": true,
            "lastword.block_source": "guardrail",
          });
        }`,
        python: () => code`
        if verdict.blocked:
            span.set_attributes({
                "lastword.guardrail": verdict.rule,  # such as "card_number"
                "lastword.blocked": True,
                "lastword.block_source": "guardrail",
            })`,
      },
    },
    {
      id: "redact",
      title: "Where you can, redact instead of blocking",
      body: "A customer who pastes a card number still has a question. Mask the number and carry on. Where you must block, say what the user can do differently.",
    },
    {
      id: "shadow-mode",
      title: "Run a new rule in shadow first",
      body: "Let it log its verdicts for a few days without acting on them, and read what it would have blocked.",
    },
  ],
  avoid: [
    "Don't switch the guardrail off to quiet an alert.",
    "Don't regenerate until an answer passes. That selects for the answers that your check fails to catch.",
  ],
  related: ["provider_refusal", "content_filter"],
};
