import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const CLAUDE_AGENT: FrameworkGuide = {
  label: "Claude Agent SDK",
  setting: { typescript: "maxTurns", python: "max_turns" },
  recipes: {
    limit: {
      note: "If the result's subtype is `error_max_budget_usd`, the limit was `max_budget_usd` (`maxBudgetUsd`) and not the turns.",
      typescript: (limit) => `const messages = query({ prompt, options: { maxTurns: ${limit} } });`,
      python: (limit) => `messages = query(prompt=prompt, options=ClaudeAgentOptions(max_turns=${limit}))`,
    },
    atLimit: {
      typescript: () => code`
        for await (const message of query({ prompt, options })) {
          if (message.type === "result" && message.subtype === "error_max_turns") return reportUnfinished();
        }`,
      python: () => code`
        from claude_agent_sdk import ResultError, query

        try:
            async for message in query(prompt=prompt, options=options):
                show(message)
        except ResultError as error:
            if error.subtype != "error_max_turns":
                raise
            report_unfinished()`,
    },
    schema: {
      note: "The SDK checks the answer and asks again. When that runs out, the result's subtype is `error_max_structured_output_retries`.",
      typescript: () =>
        'const messages = query({ prompt, options: { outputFormat: { type: "json_schema", schema } } });',
      python: () => 'options = ClaudeAgentOptions(output_format={"type": "json_schema", "schema": schema})',
    },
  },
};
