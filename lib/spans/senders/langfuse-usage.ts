import { asCount, asObject, type Json } from "@/lib/base/values";
import type { SentUsage } from "@/lib/outcome/usage";
import { usageDetailsOf } from "@/lib/outcome/usage-details";

// Langfuse's usage keys are free-form. Each is meant to be taken out of `input` or `output`, so that all add up to the
// total, and one whose name holds either word counts on that side.

const INPUT = ["input", "input_tokens", "prompt_tokens", "promptTokens", "inputTokens", "prompt_token_count"];
const OUTPUT = [
  "output",
  "output_tokens",
  "completion_tokens",
  "completionTokens",
  "outputTokens",
  "candidates_token_count",
];
const TOTAL = ["total", "total_tokens", "totalTokens", "total_token_count"];
const WHOLES = new Set([...INPUT, ...OUTPUT, ...TOTAL]);
const LONGEST_KEY = 100;

/** The first that fits names a key. Vertex AI's modalities may come as numbers: 2 is image and 4 is audio. */
const PARTS = [
  [/second|char|images|pages|cost|price|total/i, "noTokens"],
  [/(?:cache|ephemeral).*1h/i, "writtenForHour"],
  [/(?:cache|ephemeral).*5m/i, "writtenForMinutes"],
  [/cache.*(?:creation|write)/i, "written"],
  [/cache.*(?:audio|modality_4)|audio.*cache/i, "cachedAudio"],
  [/^cached_modality/, "cachedOther"],
  [/cache.*miss|(?:un|non?_?)cache/i, "missed"],
  [/input.*cache|cache.*input/i, "read"],
  [/cache/i, "readInside"],
  [/output.*reasoning|reasoning.*output|thought/i, "reasoning"],
  [/reasoning/i, "reasoningInside"],
  [/input.*(?:audio|modality_4)|audio.*input/i, "audioInput"],
  [/output.*(?:audio|modality_4)|audio.*output/i, "audioOutput"],
  [/output.*(?:image|modality_2)|image.*output/i, "imageOutput"],
  [/input|tool_use_prompt/i, "otherInput"],
  [/output/i, "otherOutput"],
] as const;

type Parts = Record<(typeof PARTS)[number][1], number>;
const NO_PARTS = Object.fromEntries(PARTS.map(([, part]) => [part, 0])) as Parts;
/** Senders give these under several names at once. */
const SYNONYMOUS = new Set<keyof Parts>([
  "read",
  "readInside",
  "written",
  "writtenForHour",
  "writtenForMinutes",
  "reasoning",
]);

function partsOf(sent: Json): Parts {
  const parts = { ...NO_PARTS };
  for (const key in sent) {
    const count = WHOLES.has(key) || key.length > LONGEST_KEY ? 0 : asCount(sent[key]);
    const part = count ? PARTS.find(([pattern]) => pattern.test(key))?.[1] : undefined;
    if (count && part) parts[part] = SYNONYMOUS.has(part) ? Math.max(parts[part], count) : parts[part] + count;
  }
  return parts;
}

function firstCount(sent: Json, keys: string[]): number | undefined {
  return asCount(sent[keys.find((key) => sent[key] !== undefined) ?? ""]);
}

function plus(whole: number | undefined, more: number): number | undefined {
  return more > 0 ? asCount((whole ?? 0) + more) : whole;
}

export function langfuseUsage(value: unknown): SentUsage {
  const sent = asObject(value);
  const [input, output, total] = [firstCount(sent, INPUT), firstCount(sent, OUTPUT), firstCount(sent, TOTAL)];
  const parts = partsOf(sent);
  const byLifetime = parts.writtenForHour + parts.writtenForMinutes;
  // Beside the two lifetimes, the plain count is either their sum or what they leave.
  const cacheWrite = parts.written === byLifetime ? byLifetime : parts.written + byLifetime;
  const read = Math.max(parts.read, parts.cachedOther) + parts.cachedAudio;
  const moreInput = read + cacheWrite + parts.audioInput + parts.otherInput + (input === undefined ? parts.missed : 0);
  const moreOutput = parts.reasoning + parts.audioOutput + parts.imageOutput + parts.otherOutput;

  // Not every sender takes the parts out, and the total tells.
  const surplus = total === undefined ? undefined : total - (input ?? 0) - (output ?? 0);
  const allApart = surplus === undefined || surplus >= moreInput + moreOutput;
  const inputApart = allApart || (surplus > 0 && surplus !== moreOutput);
  const outputApart = allApart || (surplus > 0 && surplus !== moreInput);

  // A provider's own usage object is passed on as it is, with its details inside its counts.
  const native = usageDetailsOf(sent);
  const nativeInput = asObject(sent.prompt_tokens_details ?? sent.input_tokens_details);
  const nativeOutput = asObject(sent.completion_tokens_details ?? sent.output_tokens_details);
  return {
    input: plus(input, inputApart ? moreInput : 0),
    output: plus(output, outputApart ? moreOutput : 0),
    total,
    cacheRead: asCount(Math.max(read, parts.readInside) || nativeInput.cached_tokens),
    cacheWrite: asCount(cacheWrite || native.cacheWrite),
    reasoning: asCount(parts.reasoning || parts.reasoningInside || nativeOutput.reasoning_tokens),
    cacheWriteHour: asCount(parts.writtenForHour || native.cacheWriteHour),
    audioInput: asCount(parts.audioInput + parts.cachedAudio || native.audioInput),
    audioCacheRead: asCount(parts.cachedAudio || native.audioCacheRead),
    audioOutput: asCount(parts.audioOutput || native.audioOutput),
    imageOutput: asCount(parts.imageOutput || native.imageOutput),
  };
}
