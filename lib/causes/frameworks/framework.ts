import type { Language } from "../apis";

/** One thing done in a framework's own way. In the note, backticks mark code. */
export interface Recipe extends Partial<Record<Language, (limit: number) => string>> {
  note?: string;
}

/** `limit` sets the limit of steps, `atLimit` notices it, `schema` types the output, `badTool` reports a bad call back. */
export type RecipeKey = "limit" | "atLimit" | "schema" | "badTool";

export interface FrameworkGuide {
  label: string;
  /** What it calls its limit of steps. */
  setting: Partial<Record<Language, string>>;
  /** Where the limit counts something other than model calls: how many a call takes, and a sentence that says so. */
  unit?: { perCall: number; basis: string };
  /** Each agent has a limit to itself, and at the limit one more call forces an answer. */
  forcesAnswer?: true;
  recipes: Partial<Record<RecipeKey, Recipe>> & Record<"limit", Recipe>;
}
