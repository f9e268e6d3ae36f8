import clsx from "clsx";
import type { ReactNode } from "react";

export const TONES = {
  neutral: "[--tone:var(--color-faint)]",
  accent: "[--tone:var(--color-accent)]",
  success: "[--tone:var(--color-success)]",
  warning: "[--tone:var(--outcome-truncated)]",
  danger: "[--tone:var(--outcome-failed)]",
};
export type Tone = keyof typeof TONES;

export const BADGE_SHAPE =
  "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-[5px] px-1.5 font-medium text-xs [&>svg]:size-3";

/** A state in a word: Firing, Resolved, New. For how a call ended, use OutcomeChip. */
export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={clsx("tinted", BADGE_SHAPE, TONES[tone])}>{children}</span>;
}
