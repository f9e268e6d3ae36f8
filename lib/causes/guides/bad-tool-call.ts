import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";

export const BAD_TOOL_CALL: CauseGuide = {
  title: CAUSE_LABELS.bad_tool_call,
  summary: "The model asked for a tool that does not exist, or with arguments that were rejected.",
  happened: ["The model asked for a tool that does not exist, or with arguments that were rejected."],
  confirm: ["Open an example, and compare the tool that was asked for with those that the request declared."],
  fixes: [
    {
      id: "strict-tools",
      title: "Declare tools with strict schemas",
      body: "The provider then writes only arguments that fit. Send any error back as the tool's result, so that the model can correct itself.",
    },
  ],
  avoid: ["Don't guess which tool was meant."],
  related: ["tool_error"],
};
