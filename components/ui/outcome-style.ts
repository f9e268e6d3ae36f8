import {
  Ban,
  Check,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  Hand,
  type LucideIcon,
  OctagonMinus,
  Repeat2,
  Scissors,
  ScissorsLineDashed,
  Shield,
  TimerOff,
  TriangleAlert,
  Unlink,
  Unplug,
  Wrench,
  X,
} from "lucide-react";
import type { Outcome } from "@/lib/outcome/names";

/** The icons tell outcomes apart without colour. */
export const OUTCOME_ICONS: Record<Outcome, LucideIcon> = {
  ok: Check,
  truncated: Scissors,
  blocked: Shield,
  refusal: Hand,
  empty_response: CircleDashed,
  stream_cut: Unplug,
  failed: X,
  guardrail: OctagonMinus,
  finish_error: TriangleAlert,
  incomplete: CirclePause,
  cancelled: Ban,
  likely_truncated: ScissorsLineDashed,
  not_reported: CircleQuestionMark,
  tool_after_cutoff: Wrench,
  tool_call_dropped: Unlink,
  pause_abandoned: TimerOff,
  declined_retried: Repeat2,
};

/** A CSS colour for chips and charts alike. It follows the theme. */
export function outcomeColor(outcome: Outcome): string {
  return `var(--outcome-${outcome})`;
}
