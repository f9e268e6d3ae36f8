import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const STRANDS: FrameworkGuide = {
  label: "Strands",
  setting: { python: 'limits["turns"]' },
  recipes: {
    limit: {
      note: "A turn is one model call and its tools, and agents passed as tools draw on the same limit. `output_tokens` and `total_tokens` are limits too, and `stop_reason` names the one that was reached.",
      python: (limit) => `result = agent(prompt, limits={"turns": ${limit}})`,
    },
    atLimit: {
      note: "Nothing is raised at a limit.",
      python: () => code`
        result = agent(prompt, limits=limits)
        if result.stop_reason.startswith("limit_"):
            report_unfinished()`,
    },
    schema: { python: () => "answer = agent(prompt, structured_output_model=Answer).structured_output" },
    badTool: { note: "An unknown tool or rejected arguments already go back to the model as an error result." },
  },
};
