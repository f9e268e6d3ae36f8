import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const MASTRA: FrameworkGuide = {
  label: "Mastra",
  setting: { typescript: "maxSteps" },
  recipes: {
    limit: {
      note: "A step is one model call. The default is 5.",
      typescript: (limit) => `const result = await agent.generate(prompt, { maxSteps: ${limit} });`,
    },
    atLimit: {
      note: "Nothing throws at the limit, and `text` is often empty.",
      typescript: () => code`
        const result = await agent.generate(prompt, { maxSteps });
        if (result.finishReason === "tool-calls") return reportUnfinished();`,
    },
    schema: {
      note: "With `errorStrategy` set to `warn` or `fallback`, an answer that fails the schema throws nothing.",
      typescript: () => code`
        const { object } = await agent.generate(prompt, {
          structuredOutput: { schema: Answer, errorStrategy: "strict" },
        });`,
    },
  },
};
