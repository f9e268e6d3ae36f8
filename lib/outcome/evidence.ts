import type { ErrorEvidence } from "./error-evidence";
import type { OutcomeFields } from "./names";

/** Cache tokens are included in `input`, and reasoning tokens in `output`. */
export interface Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** The part of `cacheWrite` that is kept for an hour and not five minutes. */
  cacheWriteHour?: number;
  /** Parts of `input` and `output` that have prices of their own. Cached audio is in `audioInput` and in `cacheRead`. */
  audioInput?: number;
  audioCacheRead?: number;
  audioOutput?: number;
  imageOutput?: number;
}

/** Why a span got a chip, a mark or its finish. */
export interface Reason {
  /** The chip, mark or outcome field that this explains. */
  subject: string;
  attribute: string;
  /** A short code or number, never text. */
  value?: string;
  rule: string;
}

export type Clue = Omit<Reason, "subject">;

/** What the recorded output held. An empty object is a blank answer; an output that was not recorded has no shape. */
export interface OutputShape {
  /** Text or media, or a part whose content was hidden. Reasoning does not count. */
  answer?: true;
  toolCall?: true;
  refusal?: true;
}

/** Everything known about how one call ended, free of content. */
export interface CallEvidence {
  stated?: OutcomeFields;
  /** Matters only for numeric finish values and a few errors. */
  provider?: string;
  /** The finish word of each choice, as short codes. */
  finish?: string[];
  /** The attribute that held them. */
  finishFrom?: string;
  /** The words are reasons given under the Responses status `incomplete`. */
  statusIncomplete?: true;
  /** The provider turned the prompt away inside a successful response. */
  promptBlocked?: true;
  output?: OutputShape;
  outputFrom?: string;
  usage?: Usage;
  maxTokens?: number;
  error?: ErrorEvidence;
  errorFrom?: string;
  attempt?: number;
  /** At least one chunk of a stream arrived. */
  streamBegan?: true;
  /** Evidence that the stream ended with no finish signal. */
  cut?: Clue;
  /** Evidence that the caller stopped the stream. */
  aborted?: Clue;
  /** The sender writes a refusal as `content_filter`, and nothing else from this provider becomes that word. */
  filterMeansRefusal?: true;
  /** The sender leaves tool calls out of the output, so a blank one proves little. */
  dropsToolCalls?: true;
  /** The sender read the reply itself, so tokens billed for a blank answer were spent out of sight. */
  firsthand?: true;
  /** The provider sent the error inside a successful response. */
  errorInReply?: true;
}

export const FINISH_ATTRIBUTE = "gen_ai.response.finish_reasons";
export const OUTPUT_ATTRIBUTE = "gen_ai.output.messages";
export const OUTPUT_TOKENS_ATTRIBUTE = "gen_ai.usage.output_tokens";
