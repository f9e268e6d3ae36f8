import type { Language } from "../apis";

/** Values are source code. */
export interface Ask {
  model?: string;
  messages?: string;
  limit?: string | number;
  tools?: true;
  /** Ask a reasoning model to think less. */
  lowReasoning?: true;
}

/**
 * How one provider's SDK says each thing in one language. Snippets are put together from these, so that a parameter's
 * name is written once. They take `client`, `model` and `messages` as given, and call the response `reply`.
 */
export interface Sdk {
  ask(options?: Ask): string;
  /** Imports, and a `client` with these settings. */
  connect(settings: { retries: number; timeoutSeconds?: number }): string;
  userMessage(text: string): string;
  /** Leaves the prompt's size in `size`. */
  countTokens: string;
  /** Prints the model ids that the credentials can use. */
  listModels: string;
  /** Streams into `show`, and leaves the finish signal in `finish` if one came. */
  stream: string;
  /** Makes a call that stops when the user leaves. */
  cancellable: string;
  reply: { finish: string; cutOff: string; declined: string; text: string; keep: string };
  /** `name`, `input` and the results speak of one `call`; `send` adds `results` to the conversation. */
  tools: { calls: string; name: string; input: string; result: string; failure: string; send: string };
  /** `type` is the class of an HTTP error; the others speak of one such `error`. */
  error: { imports: string; type: string; status: string; details: string; outOfCredit: string };
}

export type SdkPair = Record<Language, Sdk>;
