import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { CHECK_BEFORE_TOOLS } from "../snippets";
import type { CauseGuide } from "../types";

export const TOOL_AFTER_CUTOFF: CauseGuide = {
  title: CAUSE_LABELS.tool_after_cutoff,
  summary:
    "The answer was truncated while the model was writing a tool call, and your application ran that tool anyway.",
  happened: [
    "The reply held a tool call, so the loop ran it without asking how the reply ended. The arguments were only what had been written by then. Lenient parsers and streaming helpers turn such a fragment into a valid object.",
    "This one can do damage: half a file saved over a whole one, a message sent unfinished, an update without its last condition.",
  ],
  confirm: [
    "Open an example. The call shows as Truncated, and a span for the tool that it was writing starts after it.",
    "If the tool failed, its validation saved you. If it succeeded, it acted on part of its input.",
  ],
  fixes: [
    {
      id: "check-before-tools",
      title: "Check for truncation before you run any tool call",
      body: "The order matters: truncation first, tool calls second, text last. Drop the whole turn, even those of its calls that look complete, and ask again with a higher limit.",
      snippet: CHECK_BEFORE_TOOLS,
    },
    {
      id: "audit-effects",
      title: "Check what those tools changed",
      body: "Go through the traces below. For each tool that writes, sends or deletes, look at the record that it touched. The model was told that it had succeeded, so later steps built on it.",
    },
    {
      id: "smaller-arguments",
      title: "Give large arguments room, or make them smaller",
      body: "Size the output limit for your largest tool call and not for a chat message. Better still, offer a tool that edits or appends, so that no call has to carry a whole file.",
    },
    {
      id: "validate-strictly",
      title: "Parse arguments strictly, and make the fields that matter required",
      body: "This is the second line of defence. A missing filter should be an error, never a default that means everything.",
    },
  ],
  avoid: [
    "Don't pass tool arguments through a JSON repair library.",
    "Don't start a tool while its arguments are still streaming.",
  ],
  related: ["output_truncated", "tool_error"],
};
