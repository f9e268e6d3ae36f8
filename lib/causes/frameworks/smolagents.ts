import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const SMOLAGENTS: FrameworkGuide = {
  label: "smolagents",
  setting: { python: "max_steps" },
  forcesAnswer: true,
  recipes: {
    limit: {
      note: "A step is one model call and its action. The default is 20, and a managed agent has its own.",
      python: (limit) => `answer = agent.run(task, max_steps=${limit})`,
    },
    atLimit: {
      note: "Nothing is raised: one more call writes an answer from whatever the agent has so far.",
      python: () => code`
        result = agent.run(task, return_full_result=True)
        if result.state == "max_steps_error":
            report_unfinished()`,
    },
    schema: {
      note: "A `CodeAgent` can have the provider enforce the form of each step, in place of parsing code out of text.",
      python: () => "agent = CodeAgent(tools=tools, model=model, use_structured_outputs_internally=True)",
    },
    badTool: { note: "The error already goes back to the model, and each one costs a step." },
  },
};
