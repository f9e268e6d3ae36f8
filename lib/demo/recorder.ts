import type { Random } from "./random";

export type DemoAttributes = Record<string, string | number | boolean | string[] | undefined>;

export const SPAN_KIND = { internal: 1, server: 2, client: 3, consumer: 5 } as const;

export interface SpanDraft {
  name: string;
  scope: string;
  kind: keyof typeof SPAN_KIND;
  attributes: DemoAttributes;
  error?: { type?: string; message: string };
}

export interface DemoSpan extends SpanDraft {
  spanId: string;
  parentSpanId?: string;
  startMs: number;
  endMs: number;
}

export interface DemoTrace {
  traceId: string;
  resource: DemoAttributes;
  spans: DemoSpan[];
  endMs: number;
}

/** Records one trace against a simulated clock. A span opened inside another's `work` becomes its child. */
export class Recorder {
  readonly spans: DemoSpan[] = [];
  private readonly open: DemoSpan[] = [];

  constructor(
    readonly random: Random,
    public nowMs: number,
    /** Minutes since the release that starts the incident; negative before it. */
    readonly storyMinute: number,
    readonly release?: string,
  ) {}

  wait(ms: number): void {
    this.nowMs += ms;
  }

  span<Result>(draft: SpanDraft, work: (span: DemoSpan) => Result): Result {
    this.wait(this.random.around(1.5));
    const parentSpanId = this.open.at(-1)?.spanId;
    const span = { ...draft, spanId: this.random.hex(16), parentSpanId, startMs: this.nowMs, endMs: this.nowMs };
    this.open.push(span);
    const result = work(span);
    this.wait(this.random.around(0.8));
    span.endMs = this.nowMs;
    this.open.pop();
    this.spans.push(span);
    return result;
  }

  leaf(draft: SpanDraft, durationMs: number): void {
    this.span(draft, () => this.wait(durationMs));
  }
}
