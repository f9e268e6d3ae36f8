import type { CauseKey } from "@/lib/outcome/names";
import type { Api, ByApi, Language } from "./apis";
import type { RecipeKey } from "./frameworks/framework";
import type { Sdk } from "./sdks/sdk";

/** The reader's own numbers, where they are known. */
export interface SnippetValues {
  /** The output limit to suggest. */
  limit: number;
  /** The limit comes from the reader's own answers, reasoning included. */
  measured?: boolean;
  /** The limit of an agent's model calls to suggest. */
  steps: number;
}

export type Snippet = Record<Language, (sdk: Sdk, values: SnippetValues) => string> & {
  /** Set where only one API has the feature. */
  api?: Api;
  /** It is the same for every provider. */
  standalone?: true;
};

/** In every text but `title` and `summary`, backticks mark code. */
export interface Fix {
  /** Anchors and alerts refer to it: never rename one. */
  id: string;
  /** One line of plain text that can stand alone, as it does in an alert. */
  title: string;
  body: string;
  notes?: ByApi;
  snippet?: Snippet;
  /** What the reader's framework does for this. Its code takes the place of the snippet. */
  recipe?: RecipeKey;
  /** The ids of fixes that would do harm, or nothing, where this one fits best. */
  rulesOut?: string[];
  /** The title with its condition, for where it is advised without a look at the calls. */
  unfitted?: string;
}

export interface CauseGuide {
  title: string;
  /** One sentence of plain text. */
  summary: string;
  happened: string[];
  /** What the provider's reply looks like. */
  signals?: ByApi;
  confirm: string[];
  /** The most likely fix comes first. */
  fixes: [Fix, ...Fix[]];
  avoid: string[];
  /** Causes that look like this one, or follow from it. */
  related: CauseKey[];
}
