import { splitterFor } from "@/lib/otlp/decode";
import { undecodable } from "@/lib/otlp/errors";
import type { Piece } from "@/lib/otlp/splitter";

export const LENGTH_BYTES = 4;

/** The records of an OTLP protobuf request or, if `isFramed`, of many that each follow their length, as a Collector writes them. */
export async function* splitMessages(chunks: AsyncIterable<Buffer>, isFramed: boolean): AsyncGenerator<Piece> {
  let splitter = splitterFor("traces", "protobuf");
  let left = isFramed ? 0 : Number.POSITIVE_INFINITY;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= (left === 0 ? LENGTH_BYTES : 1)) {
      if (left === 0) [left, rest] = [rest.readUInt32BE(), rest.subarray(LENGTH_BYTES)];
      const part = rest.subarray(0, Math.min(left, rest.length));
      [left, rest] = [left - part.length, rest.subarray(part.length)];
      yield* splitter.push(part);
      if (left > 0) continue;
      yield* splitter.end();
      splitter = splitterFor("traces", "protobuf");
    }
  }
  if (isFramed && left + rest.length > 0) throw undecodable("protobuf", "it ends in the middle of a request");
  yield* splitter.end();
}
