import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const PYDANTIC_AI: FrameworkGuide = {
  label: "Pydantic AI",
  setting: { python: "request_limit" },
  recipes: {
    limit: {
      note: "It counts model requests, and the default is 50. `tool_calls_limit` and the limits on tokens raise the same error, whose message names the one that was reached.",
      python: (limit) => code`
        from pydantic_ai import UsageLimits

        result = await agent.run(prompt, usage_limits=UsageLimits(request_limit=${limit}))`,
    },
    atLimit: {
      python: () => code`
        from pydantic_ai import UsageLimitExceeded

        try:
            result = await agent.run(prompt, usage_limits=limits)
        except UsageLimitExceeded:
            report_unfinished()`,
    },
    schema: {
      note: "By default the output comes as a tool call, and is checked afterwards. `NativeOutput` uses the provider's structured output.",
      python: () => code`
        from pydantic_ai import Agent, NativeOutput

        agent = Agent(model, output_type=NativeOutput(Answer, strict=True), retries={"output": 2})`,
    },
    badTool: {
      note: "The error goes back to the model, and when the retries are used up the run ends with `UnexpectedModelBehavior`. Raise `ModelRetry` in a tool to send words of your own.",
      python: () => 'agent = Agent(model, tools=tools, retries={"tools": 2})',
    },
  },
};
