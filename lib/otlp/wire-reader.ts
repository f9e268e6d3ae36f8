import protobuf from "protobufjs";

const SLOTS = 4096;
const LONGEST_REMEMBERED = 64;
const recent: string[] = new Array(SLOTS).fill("");

function spells(bytes: Uint8Array, start: number, text: string): boolean {
  for (let at = 0; at < text.length; at++) if (bytes[start + at] !== text.charCodeAt(at)) return false;
  return true;
}

/** Spans repeat their keys and most values. A string that is used again need not be built, hashed or collected again. */
export class WireReader extends protobuf.BufferReader {
  override string(): string {
    const { buf, pos } = this;
    const length = buf[pos] ?? 0;
    const end = pos + 1 + length;
    if (length > LONGEST_REMEMBERED || end > this.len) return super.string();
    let hash = length;
    for (let at = pos + 1; at < end; at++) hash = (hash * 31 + (buf[at] as number)) & (SLOTS - 1);
    const known = recent[hash] as string;
    if (known.length === length && spells(buf, pos + 1, known)) {
      this.pos = end;
      return known;
    }
    const text = super.string();
    if (text.length === length && spells(buf, pos + 1, text)) recent[hash] = text;
    return text;
  }
}
