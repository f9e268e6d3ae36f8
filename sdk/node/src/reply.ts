import { classifyCall } from "../../../lib/outcome/classify";
import type { CallEvidence, Clue, OutputShape, Usage } from "../../../lib/outcome/evidence";
import { isShortCode } from "../../../lib/outcome/fields";
import { MEANINGS, meaningOf } from "../../../lib/outcome/finish-words";
import type { OutcomeFields } from "../../../lib/outcome/names";
import { endsInRepetition, WINDOW } from "../../../lib/outcome/repetition";
import { addUsage } from "../../../lib/outcome/usage";
import { evidenceOf } from "./errors";

const MAX_TOOLS = 32;
const MAX_TAILS = 8;
const SEEN: Clue = { attribute: "reply", rule: "The SDK saw this beside the call." };

/** What a reply has shown so far. Of the text it keeps only the end of the last part, so it stays small however long the stream is. */
export class ModelReply {
  id?: unknown;
  model?: unknown;
  /** The provider handed the call to another model than the one that was asked for. */
  modelSwitched?: true;
  usage?: Usage;
  /** Billed beside `usage`. */
  compaction?: Usage;
  /** Absent while nothing says what the answer holds. */
  output?: OutputShape;
  statusIncomplete?: true;
  promptBlocked?: true;
  /** An error that the provider sent inside a successful response. */
  error?: unknown;
  continuationToken?: string;
  readonly tools: { name: string; id: string }[] = [];
  /** The finish word of each choice that has begun. */
  private readonly choices = new Map<unknown, string | undefined>();
  private readonly tails = new Map<unknown, { part?: string; text: string }>();
  private writing: unknown = 0;
  private earlierUsage?: Usage;

  /** The text that follows belongs to this choice. */
  choice(index: unknown, finishWord: unknown): void {
    this.output ??= {};
    this.writing = index ?? 0;
    if (isShortCode(finishWord)) this.choices.set(index ?? 0, finishWord);
    else if (!this.choices.has(index ?? 0)) this.choices.set(index ?? 0, undefined);
  }

  holds(part: keyof OutputShape): void {
    this.output ??= {};
    this.output[part] = true;
  }

  text(text: unknown, part: "answer" | "refusal" = "answer"): void {
    if (!this.output?.[part] && typeof text === "string" && /\S/.test(text)) this.holds(part);
    this.wrote(text, part);
  }

  /** Any text that a cut can fall in. */
  wrote(text: unknown, part: "answer" | "refusal" | "arguments" | "reasoning"): void {
    if (typeof text !== "string" || !text) return;
    const tail = this.tails.get(this.writing);
    if (tail?.part === part) tail.text = (tail.text.length > 2 * WINDOW ? tail.text.slice(-WINDOW) : tail.text) + text;
    else if (tail || this.tails.size < MAX_TAILS) this.tails.set(this.writing, { part, text });
  }

  /** The text that follows does not continue the text so far. */
  nextPart(): void {
    const tail = this.tails.get(this.writing);
    if (tail) tail.part = undefined;
  }

  repeats(): boolean {
    return [...this.tails.values()].some(({ text }) => endsInRepetition(text));
  }

  /** Another response goes on with this answer. */
  reopen(): void {
    this.earlierUsage = this.totalUsage;
    this.usage = this.continuationToken = undefined;
    this.choices.clear();
  }

  /** Each part of an answer is billed. */
  get totalUsage(): Usage {
    return addUsage(this.usage ?? {}, this.earlierUsage);
  }

  /** The model writes a tool's name, so only a short code is safe to keep. */
  toolCall(name: unknown, id: unknown): void {
    this.holds("toolCall");
    if (!name || (id && this.tools.some((tool) => tool.id === id && tool.name === name))) return;
    this.nextPart();
    this.tools.push({ name: isShortCode(name) ? name : "", id: isShortCode(id) ? id : "" });
    if (this.tools.length > MAX_TOOLS) this.tools.shift();
  }

  get finishWords(): string[] {
    return [...this.choices.values()].filter((word) => word !== undefined);
  }

  /** The provider has said how every choice ended. */
  get finished(): boolean {
    if (this.promptBlocked || this.error !== undefined) return true;
    const words = [...this.choices.values()];
    return words.length > 0 && words.every((word) => word !== undefined && meaningOf(word) !== MEANINGS.pending);
  }
}

/** How the exchange stopped, apart from what the reply said. */
export interface Circumstances {
  provider?: string;
  maxTokens?: number;
  /** The response is a stream, and it was opened. */
  streamed?: boolean;
  cancelled?: boolean;
  /** What the client threw. */
  thrown?: unknown;
}

/** The outcome fields, by the same rules as on the server. */
export function outcomeOf(
  reply: ModelReply,
  { provider, maxTokens, streamed, cancelled, thrown }: Circumstances,
): OutcomeFields {
  const { finished, finishWords } = reply;
  const error = reply.error ?? thrown;
  const billed = reply.usage?.output;
  const ending: CallEvidence = {
    provider,
    maxTokens,
    finish: finishWords,
    statusIncomplete: reply.statusIncomplete,
    promptBlocked: reply.promptBlocked,
    // A background response that is still queued has no output yet, which does not make it empty.
    output: finished || !finishWords.length ? reply.output : undefined,
    // No sender stands between us and the reply, so tokens billed for a blank answer were spent out of sight.
    usage: billed ? { output: billed, reasoning: billed } : undefined,
    error: error === undefined ? undefined : evidenceOf(error),
    streamBegan: streamed || undefined,
    cut: streamed && !finished ? SEEN : undefined,
    aborted: cancelled && !finished ? SEEN : undefined,
  };
  const { outcome } = classifyCall(ending);
  if (reply.error !== undefined) {
    // A status inside the body helps to tell the kind, but the response itself succeeded.
    delete outcome.http_status;
    if (outcome.error_kind && !outcome.finish_missing && !outcome.blocked) outcome.finish_error = true;
  }
  return outcome;
}
