// One unary call, by gRPC's protocol over HTTP/2. grpc-js would hold a whole message, inflated, before any limit of ours applies.
import type { IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";
import { checkBodySize } from "@/lib/otlp/errors";
import type { Signal } from "@/lib/otlp/types";
import { COMPRESSIONS, inflated } from "./inflate";
import { Refusal } from "./refusal";

/** A flag for compression, then the message's length. */
const PREFIX_BYTES = 5;

const REPLY_HEADERS = {
  ":status": 200,
  "content-type": "application/grpc+proto",
  "grpc-accept-encoding": ["identity", ...COMPRESSIONS].join(","),
};

function cutShort(): Refusal {
  return new Refusal("bad_request", "The call does not hold exactly one whole message.", "unreadable");
}

async function readPrefix(stream: ServerHttp2Stream): Promise<Buffer> {
  let start = Buffer.alloc(0);
  for await (const chunk of inflated(stream, undefined, "")) {
    start = Buffer.concat([start, chunk]);
    if (start.length < PREFIX_BYTES) continue;
    stream.unshift(start.subarray(PREFIX_BYTES));
    return start;
  }
  throw cutShort();
}

export async function* messageOf(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  signal: Signal,
): AsyncGenerator<Buffer> {
  const prefix = await readPrefix(stream);
  const isCompressed = prefix[0] === 1;
  let left = prefix.readUInt32BE(1);
  checkBodySize(signal, left);
  const compression = isCompressed ? headers["grpc-encoding"]?.toString() : undefined;
  for await (const chunk of inflated(stream, compression, "grpc-encoding")) {
    left -= chunk.length;
    yield chunk;
  }
  // A compressed message shows by itself whether it is whole.
  if (!isCompressed && left !== 0) throw cutShort();
}

export function sendReply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.closed || stream.destroyed) return;
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  stream.respond(REPLY_HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": 0 }));
  stream.resume().end(Buffer.concat([prefix, message]));
}

/** The rest of the request is discarded, as not every client reads an answer while it is still sending. */
export function sendFailure(stream: ServerHttp2Stream, code: number, message: string): void {
  if (stream.closed || stream.destroyed) return;
  const status = { "grpc-status": code, "grpc-message": encodeURI(message.toWellFormed()) };
  stream
    .unpipe()
    .resume()
    .respond({ ...REPLY_HEADERS, ...status }, { endStream: true });
}
