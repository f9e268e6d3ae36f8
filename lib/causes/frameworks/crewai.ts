import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const CREWAI: FrameworkGuide = {
  label: "CrewAI",
  setting: { python: "max_iter" },
  forcesAnswer: true,
  recipes: {
    limit: {
      note: "Each agent has its own limit for each task. The default is 25.",
      python: (limit) => `agent = Agent(role=role, goal=goal, backstory=backstory, max_iter=${limit})`,
    },
    atLimit: {
      note: "At the limit CrewAI raises nothing, and makes one more call that demands a final answer. A guardrail on the task can reject one that is only a guess.",
      python: () => code`
        def is_finished(output):
            return (True, output) if has_evidence(output.raw) else (False, "The work is not finished.")

        task = Task(description=description, expected_output=expected, agent=agent, guardrail=is_finished)`,
    },
    schema: {
      python: () =>
        "task = Task(description=description, expected_output=expected, agent=agent, output_pydantic=Answer)",
    },
  },
};
