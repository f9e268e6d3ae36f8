import { allMessageTypes } from "@/lib/otlp/schema";

export type TemplateValues = Record<string, string | number | boolean | string[]>;

/** What changes from span to span. Each goes where the template has a placeholder of the same width. */
export interface SpanValues {
  traceId: Buffer;
  spanId: Buffer;
  parentSpanId?: Buffer;
  startMs: number;
  durationMs: number;
  /** By attribute key: text as long as the template's, or a number from 128 to 16,383 (two bytes as a varint). */
  attributes?: Record<string, string | number>;
}

export const NUMBER_PLACEHOLDER = 1000;

export function encodeMessage(name: string, message: object): Buffer {
  const type = allMessageTypes().find((candidate) => candidate.name === name);
  if (!type) throw new Error(`No message ${name}`);
  return Buffer.from(type.encode(type.fromObject(message)).finish());
}

export function keyValues(values: TemplateValues): object[] {
  const anyValue = (value: TemplateValues[string]): object => {
    if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
    if (typeof value === "string") return { stringValue: value };
    if (typeof value === "boolean") return { boolValue: value };
    return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  };
  return Object.entries(values).map(([key, value]) => ({ key, value: anyValue(value) }));
}

/** An encoded span that is copied and patched, so that the senders leave the two cores to the server. */
export class SpanTemplate {
  private readonly bytes: Buffer;
  private readonly timesAt: number;
  private readonly valueAt = new Map<string, number>();

  constructor(name: string, attributes: TemplateValues, { root = false, error = "" } = {}) {
    this.bytes = encodeMessage("Span", {
      traceId: Buffer.alloc(16),
      spanId: Buffer.alloc(8),
      parentSpanId: root ? undefined : Buffer.alloc(8),
      name,
      kind: 3,
      startTimeUnixNano: "18446744073709551615",
      endTimeUnixNano: "1",
      attributes: keyValues(attributes),
      status: error ? { code: 2, message: error } : undefined,
    });
    this.timesAt = this.bytes.indexOf(Buffer.alloc(8, 0xff));
    for (const [key, value] of Object.entries(attributes)) {
      // After the key come the value's tag and length, then its type's tag and, for text, another length.
      this.valueAt.set(key, this.bytes.indexOf(`${key}\x12`) + key.length + (typeof value === "string" ? 4 : 3));
    }
  }

  fill({ traceId, spanId, parentSpanId, startMs, durationMs, attributes = {} }: SpanValues): Buffer {
    const bytes = Buffer.from(this.bytes);
    bytes.set(traceId, 2);
    bytes.set(spanId, 20);
    if (parentSpanId) bytes.set(parentSpanId, 30);
    bytes.writeBigUInt64LE(BigInt(Math.round(startMs * 1000)) * 1000n, this.timesAt);
    bytes.writeBigUInt64LE(BigInt(Math.round((startMs + durationMs) * 1000)) * 1000n, this.timesAt + 9);
    for (const key in attributes) {
      const [at, value] = [this.valueAt.get(key), attributes[key]];
      if (at === undefined) continue;
      if (typeof value === "string") bytes.write(value, at, "latin1");
      else bytes.set([(value & 0x7f) | 0x80, value >> 7], at);
    }
    return bytes;
  }
}
