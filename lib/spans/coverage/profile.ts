import type { Chip } from "@/lib/outcome/names";

/** Whether a sender's spans can show a chip. A gap says why, and what to do about it. */
export type Visibility = { level: "yes" } | { level: "partly" | "no"; why: string; fix: string };

/** In its texts, backticks mark code. */
export interface SenderProfile {
  /** Its place in the lists of senders, lowest first. */
  position: number;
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

export const USE_SDK = "Add the Lastword SDK as well.";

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

/** For a library in a language that has an SDK. */
export function sdkOr(fix: string): string {
  return `${USE_SDK.slice(0, -1)}, or ${uncapitalized(fix)}`;
}

export const MIDDLEWARE = "Add the Lastword SDK's middleware to the model.";
export const AI_SDK_REFUSAL = partly(
  "Anthropic's refusals show. OpenAI's read as a block from version 6, and as a normal stop in version 5.",
  MIDDLEWARE,
);
export const NO_CUT = no("Nothing on the span tells a cut stream from a finish that was not recorded.", STATE_CUT);
export const NO_CUT_WITHOUT_SDK = { ...NO_CUT, fix: sdkOr(STATE_CUT) };
export const CUT_AFTER_FIRST_CHUNK = partly(
  "Seen in releases that record the time to the first chunk. A stream that the caller leaves looks the same.",
  `Upgrade the library, or ${uncapitalized(STATE_CUT)}`,
);
export const REFUSAL_WORD_ONLY = partly(
  "Seen when the finish word is `refusal`. OpenAI's refusals say `stop`.",
  STATE_REFUSAL,
);
