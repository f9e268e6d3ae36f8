import type { Chip } from "@/lib/outcome/names";

/** Whether a sender's spans can show a chip. A gap says why, and what to do about it. */
export type Visibility = { level: "yes" } | { level: "partly" | "no"; why: string; fix: string };

/** In its texts, backticks mark code. */
export interface SenderProfile {
  /** The value of a call's `sender`. */
  key: string;
  name: string;
  /** `recorded`: checked against what the library exported. `described`: written from its source and documentation. */
  basis: "recorded" | "described";
  /** Read through `visibilityOf`. */
  chips: Partial<Record<Chip, Visibility>>;
  /** Why calls from this sender come with no ending, and how to get one. */
  unreported: string;
  setup: string[];
}

export const LEVEL_LABELS: Record<Visibility["level"], string> = { yes: "Yes", partly: "Partly", no: "No" };

export const YES: Visibility = { level: "yes" };

export function partly(why: string, fix: string): Visibility {
  return { level: "partly", why, fix };
}

export function no(why: string, fix: string): Visibility {
  return { level: "no", why, fix };
}

export const USE_SDK = "Wrap the client with the Lastword SDK as well.";

/** A chip that a profile leaves out is never taken to be visible. */
export function visibilityOf(chips: SenderProfile["chips"], chip: Chip): Visibility {
  return chips[chip] ?? partly("This sender has not been checked for it.", USE_SDK);
}

export function stateField(field: string, when: string): string {
  return `Set the span attribute \`lastword.${field}\` to true when ${when}.`;
}

export const STATE_FINISH = "Set the span attribute `lastword.finish_normalized` from the reply.";
export const STATE_REFUSAL = stateField("refusal", "the reply holds a refusal");
export const STATE_CUT = stateField("finish_missing", "a stream ends before its finish reason");

/** Without the output, an empty answer shows only when the provider counts no tokens for it. */
export function emptyNeedsOutput(howToRecord: string): Visibility {
  return partly(
    "Without the recorded output, an empty answer shows only when it has 0 output tokens.",
    `${howToRecord} Lastword reads the output in memory and stores none of it while capture is off.`,
  );
}

/** Lets a sentence follow a comma. */
export function uncapitalized(sentence: string): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}
