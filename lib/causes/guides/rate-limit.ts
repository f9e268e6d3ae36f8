import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { clientWith } from "../snippets";
import type { CauseGuide } from "../types";

export const RATE_LIMIT: CauseGuide = {
  title: CAUSE_LABELS.rate_limit,
  summary: "You sent more requests or tokens in a short time than the provider allows your account.",
  happened: [
    "The provider turned the request away before the model saw it. Limits apply per model, to requests and to tokens separately, and are shared by everything on the same account or project. One batch job can use up the allowance of your chat.",
    "They are also enforced over spans shorter than a minute, so a burst can be refused while your average looks safe.",
  ],
  signals: {
    openai:
      "HTTP 429 with code `rate_limit_exceeded`. The `x-ratelimit-remaining-requests` and `x-ratelimit-remaining-tokens` headers show which ran out.",
    anthropic: "HTTP 429 with type `rate_limit_error`, and a `retry-after` header in seconds.",
    gemini:
      "HTTP 429 `RESOURCE_EXHAUSTED`. The message speaks of quota either way: `PerMinute` in the quota id makes it a rate limit.",
    bedrock: 'HTTP 429 `ThrottlingException`. "Too many tokens" here means per minute, not in one prompt.',
  },
  confirm: [
    "Check whether a later attempt in the trace succeeded. If so, users only waited. If not, they saw an error.",
    "Compare the wait that the provider asked for with the gap before your next attempt. A shorter gap means that your retries ignore it.",
    "Look at all calls to that model in the same minute, from every service. The one that caused the burst is often not the one that got the error.",
  ],
  fixes: [
    {
      id: "back-off",
      title: "Retry with backoff, and wait as long as the provider asks",
      body: "Let the SDK do it, in one place. Give background work more attempts than a request that someone is waiting for.",
      notes: {
        openai: "The client retries twice by default, with jitter, and honours `retry-after`.",
        anthropic: "The client retries twice by default, with jitter, and honours `retry-after`.",
        ai_sdk: "It retries twice by default, and honours `retry-after`.",
        langgraph: "Retries are a setting of the chat model, and the default differs by provider.",
        gemini: "The client does not retry unless you give it retry options.",
        bedrock:
          "Adaptive mode also slows the client down once it has been throttled. Share one client, so that it sees all your calls.",
      },
      snippet: clientWith({ retries: 5 }),
    },
    {
      id: "limit-concurrency",
      title: "Cap how many calls run at once",
      body: "Retries smooth a burst, but cannot help when demand stays above the limit. Put fan-out behind a small pool, remembering that each replica has its own.",
      snippet: {
        typescript: (sdk) => code`
        import pLimit from "p-limit";

        const fourAtOnce = pLimit(4);
        const replies = await fourAtOnce.map(conversations, async (messages) => {
          return ${sdk.ask()};
        });`,
        python: (sdk) => code`
        from concurrent.futures import ThreadPoolExecutor

        def ask(messages):
            return ${sdk.ask()}

        with ThreadPoolExecutor(max_workers=4) as pool:
            replies = list(pool.map(ask, conversations))`,
      },
    },
    {
      id: "fewer-tokens",
      title: "If tokens ran out rather than requests, send fewer",
      body: "Trim retrieved context and old turns. A single request that is larger than the allowance for a minute will never pass, however long you wait.",
      notes: {
        openai:
          "Your output limit can count against the allowance before anything is written, so keep it near what you need.",
        anthropic:
          "On most models, input read from the prompt cache does not count against the limit. Cache the system prompt and tools.",
        bedrock:
          "`maxTokens` is reserved against the quota when the call starts. Set it, and keep it near what you need.",
      },
    },
    {
      id: "raise-allowance",
      title: "Move bulk work to the batch API, or ask for a higher limit",
      body: "Batch jobs have an allowance of their own and cost less. If interactive traffic alone reaches the limit, you have outgrown your tier.",
    },
  ],
  avoid: [
    "Don't retry at once or on a fixed delay. Your workers will all come back in the same instant.",
    "Don't wrap your own retries around the SDK's. Three of yours around three of its make nine requests.",
    "Don't add API keys to the same project. They share one limit.",
  ],
  related: ["quota", "overloaded"],
};
