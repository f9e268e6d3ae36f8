import type { Language } from "../apis";
import type { Thinking } from "../models";
import type { Import } from "./imports";

/** The least that Claude takes. */
export const THINKING_BUDGET = 1024;

/** Values are source code. */
export interface Ask {
  model?: string;
  messages?: string;
  limit?: string | number;
  tools?: true;
  /** Ask a reasoning model to think less, in the way that it takes. */
  lowReasoning?: Exclude<Thinking, "none">;
}

export interface ClientSettings {
  retries: number;
  timeoutSeconds?: number;
}

/**
 * How one client says each thing in one language. Snippets are put together from these, so that a parameter's name is
 * written once. They take `client`, `model` and `messages` as given, and call the response `reply`.
 */
export interface Sdk {
  imports: Import[];
  /** What it calls the output limit. */
  limitName: string;
  ask(options?: Ask): string;
  /** Leaves a streamed response in `reply`. Set where the client refuses a high limit otherwise. */
  askLong?(options: Ask): string;
  /** Applies these settings. */
  connect(settings: ClientSettings): string;
  userMessage(text: string): string;
  /** Leaves the prompt's size in `size`. */
  countTokens: string;
  /** Prints the model ids that the credentials can use, where the client can. */
  listModels?: string;
  /** Streams into `show`, and leaves the finish signal in `finish` if one came. */
  stream: string;
  /** Makes a call that stops when the user leaves. */
  cancellable: string;
  reply: { finish: string; cutOff: string; declined: string; text: string; keep: string };
  /** `name`, `input` and the results speak of one `call`; `send` adds `results` to the conversation. */
  tools: { calls: string; name: string; input: string; result: string; failure: string; send: string };
  /** `type` is the class of an HTTP error; the others speak of one such `error`, which `unwrap` takes from `thrown`. */
  error: { type: string; test?: string; status: string; details: string; outOfCredit: string; unwrap?: string };
}

export type SdkPair = Record<Language, Sdk>;
