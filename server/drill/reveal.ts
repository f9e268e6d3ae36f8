import { senderProfile } from "@/lib/spans/coverage";
import { USE_SDK, visibilityOf } from "@/lib/spans/coverage/profile";
import type { DerivedSpan } from "@/lib/spans/types";
import { DRILLS, type DrillName } from "./drills";
import { failureOf } from "./failure";
import type { Run } from "./judge";
import type { Visitor } from "./stage";

const START_WITH_SDK = {
  python: "`python -m lastword app.py`",
  node: "`node --import lastword-sdk/register app.js`",
};

const callsOf = ({ spans }: Run): DerivedSpan[] => spans.filter(({ role }) => role === "call");

export function isSeen(name: DrillName, { spans }: Run): boolean {
  const { chip, shows } = DRILLS[name];
  return spans.some((span) => (chip ? span.chips.includes(chip) : shows?.(span)));
}

function useSdk(language: Visitor["language"]): string {
  if (!language) return "Trace its model calls with OpenTelemetry, as docs/reference/senders.md describes.";
  return `Install the Lastword SDK, and start the application as ${START_WITH_SDK[language]}.`;
}

function loopStep(run: Run, language: Visitor["language"]): string {
  const [agent, tool] = language === "python" ? ["lastword.agent", "lastword.tool"] : ["traceAgent", "traceTool"];
  const has = (role: DerivedSpan["role"]): boolean => run.spans.some((span) => span.role === role);
  if (!has("agent") && failureOf(run)?.kind === "named") {
    return `Run the agent inside \`${agent}\`, which records the limit that its framework throws.`;
  }
  if (run.stopped || !has("tool")) {
    return `Run each tool in \`${tool}\` with its arguments, inside \`${agent}\`, so that equal calls show as a loop.`;
  }
  return "Set `lastword.ending` to `step_limit` on the agent's span where the loop gives up.";
}

/** The one step that would make the spans reveal an ending that they missed. Backticks mark code. */
export function revealingStep(name: DrillName, run: Run, normal: Run, language: Visitor["language"]): string {
  const usual = callsOf(normal);
  if (usual.length === 0) {
    const what = normal.spans.length > 0 ? "No span describes a model call." : "No spans arrived.";
    const ifTraced = " If it is traced already, let it export over HTTP to `OTEL_EXPORTER_OTLP_ENDPOINT`.";
    return `${what} ${useSdk(language)}${normal.spans.length > 0 ? "" : ifTraced}`;
  }
  if (run.spans.length === 0 && run.exitCode !== 0) {
    return "The process ended before its spans were sent. Flush them before it exits, on an error too.";
  }
  if (name === "tool_loop") return loopStep(run, language);
  const { chip } = DRILLS[name];
  const profile = senderProfile((callsOf(run).at(-1) ?? usual.at(-1))?.sender);
  const gap = chip && visibilityOf(profile.chips, chip);
  if (gap && gap.level !== "yes")
    return `${profile.name}: ${gap.why} ${gap.fix === USE_SDK ? useSdk(language) : gap.fix}`;
  if (usual.some(({ sender }) => sender === "lastword-sdk")) {
    return `The SDK recorded other calls, and not how this one ended. Start the application as ${START_WITH_SDK[language ?? "node"]}, and flush before it exits.`;
  }
  return `${profile.name} did not record it. ${useSdk(language)}`;
}
