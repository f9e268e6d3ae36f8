import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { type CauseKey, type Chip, OUTCOME_INFO } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import type { Turn } from "./provider/stand-in";
import { WIRES } from "./provider/wire";
import type { Wire } from "./provider/wire/wire";
import type { ModelRequest } from "./request";

/** Fix steps of a cause's page, by their ids. */
export type Advice = [cause: CauseKey, ...fixes: string[]];

/** What the stand-in does in one run. */
export interface Scene {
  /** The first of these that the API has is played. */
  turns: Turn[];
  /** Which later requests get the same: none, those sent again unchanged, those to the same model, or all with tools. */
  repeats: "never" | "unchanged" | "outage" | "with_tools";
  needs?: "stream" | "tools";
}

export interface Drill extends Scene {
  label: string;
  /** The chip that reveals the ending, where one does. */
  chip?: Chip;
  shows?(span: DerivedSpan): boolean;
  advice: Advice;
  /** Another cause whose fixes it tries out. */
  alsoTries?: CauseKey;
}

/** An outage that the client's own retries outlasted leaves only a count of attempts. */
const failedAs =
  (kind: string): Drill["shows"] =>
  ({ outcome }: DerivedSpan): boolean =>
    outcome.error_kind === kind || (!outcome.error_kind && (outcome.attempt ?? 0) > 1);

const TABLE = {
  cut_off: {
    label: OUTCOME_INFO.truncated.label,
    turns: ["cut_off"],
    repeats: "unchanged",
    chip: "truncated",
    advice: ["output_truncated", "check-finish"],
  },
  cut_off_in_tool_call: {
    label: `${OUTCOME_INFO.truncated.label} in a tool call`,
    turns: ["cut_off_in_tool_call"],
    repeats: "unchanged",
    needs: "tools",
    chip: "truncated",
    advice: ["tool_after_cutoff", "check-before-tools"],
  },
  refused: {
    label: OUTCOME_INFO.refusal.label,
    turns: ["refusal"],
    repeats: "unchanged",
    chip: "refusal",
    alsoTries: "declined_retried",
    advice: ["provider_refusal", "check-stop-reason"],
  },
  blocked: {
    label: OUTCOME_INFO.blocked.label,
    turns: ["prompt_block", "output_block"],
    repeats: "unchanged",
    chip: "blocked",
    advice: ["provider_refusal", "check-stop-reason"],
  },
  empty: {
    label: OUTCOME_INFO.empty_response.label,
    turns: ["empty"],
    repeats: "unchanged",
    chip: "empty_response",
    advice: ["empty_response", "nudge-once"],
  },
  stream_cut: {
    label: OUTCOME_INFO.stream_cut.label,
    turns: ["no_finish"],
    repeats: "never",
    needs: "stream",
    chip: "stream_cut",
    advice: ["stream_incomplete", "require-finish"],
  },
  paused: {
    label: "Paused",
    turns: ["pause"],
    repeats: "never",
    shows: ({ outcome }): boolean => outcome.incomplete === true,
    advice: ["pause_abandoned", "resume"],
    alsoTries: "turn_incomplete",
  },
  rate_limited: {
    label: CAUSE_LABELS.rate_limit,
    turns: ["rate_limit"],
    repeats: "outage",
    shows: failedAs("rate_limit"),
    advice: ["rate_limit", "back-off"],
  },
  overloaded: {
    label: CAUSE_LABELS.overloaded,
    turns: ["overload"],
    repeats: "outage",
    shows: failedAs("overloaded"),
    advice: ["overloaded", "fall-back", "back-off"],
  },
  tool_loop: {
    label: OUTCOME_INFO.tool_loop.label,
    turns: ["tool_call"],
    repeats: "with_tools",
    needs: "tools",
    shows: ({ marks, decides }): boolean =>
      marks.includes("tool_loop") || marks.includes("step_limit") || decides?.ending === "step_limit",
    advice: ["tool_loop", "break-loop", "handle-limit"],
    alsoTries: "step_limit",
  },
} satisfies Record<string, Drill>;

export type DrillName = keyof typeof TABLE;
export const DRILLS: Record<DrillName, Drill> = TABLE;
export const DRILL_NAMES = Object.keys(TABLE) as DrillName[];

/** One whole tool call, which shows what the tool does with made-up arguments. */
export const WHOLE_TOOL_CALL: Scene = { turns: ["tool_call"], repeats: "never", needs: "tools" };

/** How this request would end in the scene. Nothing, if it cannot end that way. */
export function turnFor({ turns, repeats, needs }: Scene, request: ModelRequest): Turn | undefined {
  if (needs === "stream") return request.streamed ? turns[0] : undefined;
  if (needs === "tools" && !request.tool) return undefined;
  const { words, rejections }: Wire = WIRES[request.api];
  return turns.find((turn) => turn in (repeats === "outage" ? rejections : words));
}

/** The command that tries out a cause's fix, if a drill has that ending. */
export function drillCommandFor(cause: CauseKey): string | undefined {
  const names = DRILL_NAMES.filter((name) => [DRILLS[name].advice[0], DRILLS[name].alsoTries].includes(cause));
  if (names.length === 0) return undefined;
  const tools = names.some((name) => DRILLS[name].needs === "tools") ? " --tools" : "";
  return `lastword drill${tools} --only ${names.join(",")} -- COMMAND`;
}
