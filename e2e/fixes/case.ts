import type { BaseApi, Language } from "@/lib/causes/apis";
import type { Sdk } from "@/lib/causes/sdks/sdk";
import type { Stack } from "@/lib/causes/stack";
import type { SnippetValues } from "@/lib/causes/types";
import type { Sent, Step } from "./provider";

/** What a snippet was written for. */
export interface Context extends Stack {
  base: BaseApi;
  sdk: Sdk;
  values: SnippetValues;
  /** The text for the language in hand. */
  either(typescript: string, python: string): string;
}

/** One way through a snippet. */
export interface Case {
  /** How the provider ends each request. The last repeats. */
  steps: Step[];
  /** Code around the snippet. */
  before?: string;
  after?: string;
  /** The timeout that the snippet sets, in seconds. The driver makes just that one pass at once. */
  timeout?: number;
  /** The driver shortens the waits between tries. */
  hurry?: true;
  /** It ends with an error that matches. Otherwise it must end with none. */
  throws?: RegExp;
  requests?: number;
  /** In and not in the log: what it printed, called, returned or left in variables. */
  logs?: (string | RegExp)[];
  omits?: string[];
  check?(sent: Sent[]): void;
}

export type Cases = (context: Context) => (Case | false)[];

/** What a driver is given, and what it gives back. */
export interface Job {
  /** Names what the snippet takes as given: a provider's client, a library over one, or a framework's agent. */
  setup: string;
  api: string;
  model: string;
  prompt: string;
  limit: number;
  code: string;
  timeout?: number;
  hurry?: boolean;
}

export interface Result {
  log: string[];
  error?: string;
}

export interface Run extends Case {
  title: string;
  language: Language;
  job: Omit<Job, "prompt">;
}
