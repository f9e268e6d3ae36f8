import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const OPENAI_AGENTS: FrameworkGuide = {
  label: "OpenAI Agents",
  setting: { typescript: "maxTurns", python: "max_turns" },
  recipes: {
    limit: {
      note: "A turn is one model call, and the count goes on across handoffs. The default is 10.",
      typescript: (limit) => `const result = await run(agent, input, { maxTurns: ${limit} });`,
      python: (limit) => `result = await Runner.run(agent, prompt, max_turns=${limit})`,
    },
    atLimit: {
      typescript: () => code`
        import { MaxTurnsExceededError, run } from "@openai/agents";

        try {
          return await run(agent, input);
        } catch (error) {
          if (!(error instanceof MaxTurnsExceededError)) throw error;
          return reportUnfinished();
        }`,
      python: () => code`
        from agents import MaxTurnsExceeded, Runner

        try:
            result = await Runner.run(agent, prompt)
        except MaxTurnsExceeded:
            report_unfinished()`,
    },
    schema: {
      note: "An output type is sent as a strict schema. If answers fail it all the same, a validator of yours asks for more than the schema says, or the server ignores the schema.",
      typescript: () => "const agent = new Agent({ name, instructions, outputType: Answer });",
      python: () => "agent = Agent(name=name, instructions=instructions, output_type=Answer)",
    },
    badTool: {
      note: "Rejected arguments go back to the model by default, but an unknown tool ends the run with `ModelBehaviorError`.",
      typescript: () => 'const result = await run(agent, input, { toolNotFoundBehavior: "return_error_to_model" });',
      python: () => code`
        from agents import RunConfig, Runner

        config = RunConfig(tool_not_found_behavior="return_error_to_model")
        result = await Runner.run(agent, prompt, run_config=config)`,
    },
  },
};
