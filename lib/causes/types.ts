import type { CauseKey } from "@/lib/outcome/names";
import type { Api, ByApi, Language, Library } from "./apis";
import type { RecipeKey } from "./frameworks/framework";
import type { Thinking } from "./models";
import type { Writer } from "./sdks/writer";

/** The reader's own numbers, where they are known. */
export interface SnippetValues {
  /** The output limit to suggest. */
  limit: number;
  /** The limit that the calls have now. */
  present?: number;
  /** The most that the model can write. No number in a snippet passes it. */
  maximum?: number;
  /** Where that is not known: the highest limit that the model has answered under. */
  proven?: number;
  /** The limit above which Anthropic's clients must stream, where the model has its own. */
  unstreamed?: number;
  thinking: Thinking;
  /** The limit comes from the reader's own answers, reasoning included. */
  measured?: boolean;
  /** The limit of an agent's model calls to suggest. */
  steps: number;
}

/** Gives no code where the client or the model has no such thing. */
export type Snippet = Record<Language, (sdk: Writer, values: SnippetValues) => string | undefined> & {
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
  /** That of the reader's library takes the place of their provider's. */
  notes?: ByApi & Partial<Record<Library, string>>;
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
