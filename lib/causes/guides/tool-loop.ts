import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";

export const TOOL_LOOP: CauseGuide = {
  title: CAUSE_LABELS.tool_loop,
  summary: "The agent called one tool five times in a row with equal arguments.",
  happened: ["The agent called one tool five times in a row with equal arguments."],
  confirm: ["Open an example. The same tool runs again and again, with nothing new between."],
  fixes: [
    {
      id: "useful-results",
      title: "Make the tool's result say what to do next",
      body: "An empty result or a bare error invites the same call again. Say that there is nothing to find, and what to try instead.",
    },
  ],
  avoid: ["Don't raise the step limit."],
  related: ["step_limit"],
};
