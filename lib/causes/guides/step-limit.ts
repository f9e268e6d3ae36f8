import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";

export const STEP_LIMIT: CauseGuide = {
  title: CAUSE_LABELS.step_limit,
  summary: "The framework stopped the run at its limit of steps, tokens or money, before the agent had answered.",
  happened: ["The framework stopped the run at its limit of steps, tokens or money, before the agent had answered."],
  confirm: [
    "Open an example, and read the tools that it called. Steps that repeat are a loop, and steps that differ are a long task.",
  ],
  fixes: [
    {
      id: "find-why",
      title: "Find out whether the run was making progress",
      body: "Raise the limit only for runs that were. One that goes in circles will use up any limit.",
    },
  ],
  avoid: ["Don't remove the limit."],
  related: ["tool_loop"],
};
