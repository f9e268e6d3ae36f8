import { type OtlpError, undecodable } from "./errors";
import { MAX_HEADER_BYTES, MAX_RECORD_BYTES } from "./limits";
import { type Header, type Reading, Splitter } from "./splitter";
import { DELIMITED, FIXED32, FIXED64, VARINT } from "./wire-reader";

// Traces and logs number their envelopes alike. The request's first field is its list.
const FIRST_FIELD = 1 * 8 + DELIMITED;
const LIST_FIELD = 2 * 8 + DELIMITED;

function cutShort(): OtlpError {
  return undecodable("protobuf", "it ends in the middle of a field");
}

export class ProtobufSplitter extends Splitter {
  protected readonly encoding = "protobuf";

  protected *readRequest(): Reading {
    while (yield* this.hasMore()) {
      const tag = yield* this.readTag();
      const size = yield* this.readSize(tag, Number.POSITIVE_INFINITY);
      if (tag === FIRST_FIELD) yield* this.readEnvelope(this.position + size);
      else yield* this.readBytes(size, 0);
    }
  }

  /** A resource with its scopes or, given the resource, a scope with its records. */
  private *readEnvelope(end: number, resource?: Header): Reading {
    const header = this.newHeader(resource ? "scope" : "resource");
    while (this.position < end) {
      const tag = yield* this.readTag();
      const size = yield* this.readSize(tag, end);
      const { position } = this;
      if (tag === FIRST_FIELD && !header.known)
        [header.bytes, header.known] = [yield* this.readBytes(size, MAX_HEADER_BYTES), true];
      else if (tag !== LIST_FIELD) yield* this.readBytes(size, 0);
      else if (!resource) yield* this.readEnvelope(position + size, header);
      else this.addRecord({ bytes: yield* this.readBytes(size, MAX_RECORD_BYTES), resource, scope: header, position });
    }
    header.known = true;
  }

  private readTag(): Reading<number> {
    this.countField();
    return this.readVarint();
  }

  /** How many bytes of the field are left after its tag and length. */
  private *readSize(tag: number, end: number): Reading<number> {
    const type = tag & 7;
    if (tag < 8 || (type > DELIMITED && type !== FIXED32))
      throw undecodable("protobuf", `there is no such tag as ${tag}, before offset ${this.position}`);
    const varint = type === VARINT || type === DELIMITED ? yield* this.readVarint() : 0;
    const size = type === DELIMITED ? varint : type === FIXED64 ? 8 : type === FIXED32 ? 4 : 0;
    if (this.position + size > end)
      throw undecodable("protobuf", `the field at offset ${this.position} runs past the end of its message`);
    return size;
  }

  private *readVarint(): Reading<number> {
    for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 0x80) {
      if (this.at >= this.chunk.length && !(yield* this.hasMore())) throw cutShort();
      const byte = this.chunk[this.at++] as number;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw undecodable("protobuf", `the number before offset ${this.position} is too long`);
  }

  private *readBytes(size: number, limit: number): Reading<Buffer | null> {
    for (let left = size; left > 0; ) {
      if (this.at >= this.chunk.length && !(yield* this.hasMore())) throw cutShort();
      const step = Math.min(left, this.chunk.length - this.at);
      this.keep(this.at + step, size > limit ? 0 : limit);
      left -= step;
    }
    return this.kept(limit);
  }
}
