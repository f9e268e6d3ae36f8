import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";

export const REPETITION: CauseGuide = {
  title: CAUSE_LABELS.repetition,
  summary: "The model said one passage over and over until the output limit stopped it.",
  happened: ["The model said one passage over and over until the output limit stopped it."],
  confirm: ["Open an example. The call is Truncated, and it used its whole limit."],
  fixes: [
    {
      id: "change-sampling",
      title: "Change the sampling, and ask again",
      body: "Loops come most often at a temperature near zero. Raise it a little, or add a frequency penalty.",
    },
  ],
  avoid: ["Don't raise the output limit."],
  related: ["output_truncated"],
};
