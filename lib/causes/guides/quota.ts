import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const QUOTA: CauseGuide = {
  title: CAUSE_LABELS.quota,
  summary: "The account has spent its credit, or reached a daily or monthly cap.",
  happened: [
    "This often has the status of a rate limit, but waiting a few seconds will not clear it. Every call under the cap fails until someone pays, raises the cap, or the period ends.",
  ],
  signals: {
    openai: "HTTP 429 with code `insufficient_quota`, or a code that names credit or a spend limit.",
    anthropic:
      "HTTP 402 `billing_error`, a 400 about the credit balance or your usage limits, or a 429 that names a spend limit.",
    gemini: "HTTP 402 for spent credit, or a 429 with `PerDay` in its quota id.",
    bedrock: "`ServiceQuotaExceededException`, or a `ThrottlingException` about tokens per day.",
  },
  confirm: [
    "Look for a wall: calls succeed up to one moment, and none do after it. A rate limit lets some through.",
    "See which services and environments fail. All of them means the account. Only one means a cap on its project or workspace, or a budget in your gateway.",
  ],
  fixes: [
    {
      id: "restore-credit",
      title: "Add credit or raise the cap in the provider's console",
      body: "No release can fix this. Check for a failed card payment first, then for a cap on the project as well as on the organization.",
      notes: { bedrock: "Request the increase in Service Quotas, for this model in this region." },
    },
    {
      id: "find-spend",
      title: "Find out what spent it before it is spent again",
      body: "If the money went early, sort the traces before the wall by tokens. Look for an agent in a loop, a backfill, or a prompt that doubled in size. If your traces do not add up to the bill, someone else has the key: revoke it.",
    },
    {
      id: "fail-fast",
      title: "Tell spent quota from a rate limit, and stop sending",
      body: "Pause the queue and page someone, so that jobs wait instead of using up their attempts and being dropped.",
      snippet: {
        typescript: (sdk) => code`
        try {
          return ${sdk.ask()};
        ${sdk.catchError}
          if (${sdk.isHttpError}) {
            const spent = ${sdk.error.outOfCredit};
            if (spent) await pauseQueue();
          }
          throw ${sdk.caught};
        }`,
        python: (sdk) => code`
        try:
            reply = ${sdk.ask()}
        except ${sdk.error.type} as error:
            spent = ${sdk.error.outOfCredit}
            if spent:
                pause_queue()
            raise`,
      },
    },
    {
      id: "separate-budgets",
      title: "Give production a budget of its own",
      body: "Put experiments, tests and batch jobs in other projects with lower caps, and set a billing alert well below each cap.",
    },
  ],
  avoid: [
    "Don't add retries. SDKs already retry a 429 without asking why, which only makes this failure slower.",
    "Don't fall back to another model on the same account when the credit is gone. It draws on the same balance.",
  ],
  related: ["rate_limit", "auth"],
};
