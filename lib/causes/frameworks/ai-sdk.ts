import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const AI_SDK: FrameworkGuide = {
  label: "AI SDK",
  setting: { typescript: "stopWhen" },
  recipes: {
    limit: {
      note: "A step is one model call. `generateText` and `streamText` stop after one unless told otherwise, and `ToolLoopAgent` after 20.",
      typescript: (limit) => code`
        import { generateText, stepCountIs } from "ai";

        const result = await generateText({ model, tools, prompt, stopWhen: stepCountIs(${limit}) });`,
    },
    atLimit: {
      note: "Nothing throws at the limit, and `text` is often empty.",
      typescript: () => code`
        const result = await generateText({ model, tools, prompt, stopWhen });
        // Also true of a tool that waits for approval or has no execute function.
        if (result.finishReason === "tool-calls") return reportUnfinished();`,
    },
    schema: {
      typescript: () => code`
        import { generateText, Output } from "ai";

        const { output } = await generateText({ model, prompt, output: Output.object({ schema: Answer }) });`,
    },
    badTool: {
      note: "The error becomes the call's result, but the model only sees it if another step is allowed.",
      typescript: (limit) => code`
        import { generateText, stepCountIs } from "ai";

        const result = await generateText({ model, tools, prompt, stopWhen: stepCountIs(${limit}) });`,
    },
  },
};
