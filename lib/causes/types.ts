import type { CauseKey } from "@/lib/outcome/names";
import type { Api, ByApi, Language } from "./apis";
import type { Sdk } from "./sdks/sdk";

/** The reader's own numbers, where they are known. */
export interface SnippetValues {
  /** The output limit to suggest. */
  limit: number;
  /** The limit comes from the reader's own answers, reasoning included. */
  measured?: boolean;
}

export type Snippet = Record<Language, (sdk: Sdk, values: SnippetValues) => string> & {
  /** Set where only one API has the feature. */
  api?: Api;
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
