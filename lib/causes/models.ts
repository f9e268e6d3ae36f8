/** How a model is told to think less. */
export type Thinking = "effort" | "budget" | "none";

export interface ModelLimits {
  /** The most tokens that it writes in one call, reasoning included. */
  maximum: number;
  thinking: Thinking;
  /** Above this limit, Anthropic's clients throw unless the call streams. Set where it is lower than their usual one. */
  unstreamed?: number;
}

/**
 * The first match holds, against a name in lower case whose dots are hyphens. A pattern may match anywhere, so that
 * dates, regions and gateways' prefixes don't matter. Where hosts differ, this has the lowest. A version that is not
 * listed stays unknown: a guess could be too high.
 */
const MODELS: [name: RegExp, maximum: number, thinking: Thinking, unstreamed?: number][] = [
  [/gpt-3-?5-turbo|gpt-4-(?:turbo|1106|0125)|gpt-4o-2024-05-13/, 4096, "none"],
  [/gpt-4o-(?:mini-)?(?:realtime|transcribe)/, 2000, "none"],
  [/gpt-4o|gpt-5(?:-\d)?-chat/, 16_384, "none"],
  [/gpt-4-1(?!\d)/, 32_768, "none"],
  // Its answer shares a window of 8,192 with the prompt.
  [/gpt-4(?:-0613|-0314)?$/, 4096, "none"],
  [/gpt-[56](?!\d)/, 128_000, "effort"],
  [/\bo1-(?:mini|preview)/, 32_768, "none"],
  [/(?:^|[/:]|openai-)o[134](?![a-z\d])/, 100_000, "effort"],

  [/claude-3-(?:haiku|sonnet|opus)|anthropic-claude-3-5-sonnet-20240620/, 4096, "none"],
  [/claude-3-5-/, 8192, "none"],
  [/claude-3-7-/, 64_000, "budget"],
  [/claude-(?:(?:opus|sonnet)-4-[678]|4-[678]-(?:opus|sonnet)|[a-z]+-5)(?!\d)/, 128_000, "effort"],
  [/claude-(?:[a-z]+-4-5|4-5-[a-z]+)(?!\d)/, 64_000, "budget"],
  [/claude-(?:sonnet-4(?:-0)?|4-sonnet)(?!-?\d\b)/, 64_000, "budget"],
  [/claude-(?:opus-4(?:-[01])?|4(?:-1)?-opus)(?!-?\d\b)/, 32_000, "budget", 8192],

  [/gemini-(?:1-5|2-0)-(?:flash|pro)/, 8192, "none"],
  // Vertex AI's range leaves out the 65,536 that the Gemini API takes.
  [/gemini-2-5-(?:flash|pro)(?!.*(?:image|tts|audio|live))/, 65_535, "budget"],
  [
    /gemini-(?:3(?:-\d)?-(?:flash|pro)|(?:flash|flash-lite|pro)-latest)(?!.*(?:image|tts|audio|live))/,
    65_535,
    "effort",
  ],

  [/nova-(?:micro|lite|pro|premier)-v1/, 10_000, "none"],
];

export function limitsOf(model: string | null | undefined): ModelLimits | undefined {
  const name = model?.toLowerCase().replaceAll(/[._ ]/g, "-") ?? "";
  const [, maximum, thinking = "none", unstreamed] = MODELS.find(([pattern]) => pattern.test(name)) ?? [];
  return maximum === undefined ? undefined : { maximum, thinking, unstreamed };
}
