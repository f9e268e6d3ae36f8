import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";

export const INVALID_OUTPUT: CauseGuide = {
  title: CAUSE_LABELS.invalid_output,
  summary: "An answer came whole, and failed its parser or schema.",
  happened: ["An answer came whole, and failed its parser or schema."],
  confirm: ["Open an example. The call stopped normally, and the step that read its answer failed."],
  fixes: [
    {
      id: "enforce-schema",
      title: "Have the provider enforce the schema",
      body: "Structured output constrains the answer as it is written, which a request in the prompt does not.",
    },
  ],
  avoid: ["Don't repair the JSON and carry on."],
  related: ["output_truncated"],
};
