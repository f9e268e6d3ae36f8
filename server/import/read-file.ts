import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream, getEncoding } from "encoding-sniffer";
import { readDocument } from "@/lib/import/formats";
import { READABLE, UPLOAD_TOO_LARGE } from "@/lib/import/report";
import { type JsonDocument, type Problem, splitDocuments } from "@/lib/import/split-documents";
import { LENGTH_BYTES, splitMessages } from "@/lib/import/split-messages";
import { type Decoding, logsIn, spansIn } from "@/lib/otlp/decode";
import { countRejection, OtlpError, Rejection, type RejectionCounts } from "@/lib/otlp/errors";
import type { Piece } from "@/lib/otlp/splitter";
import type { OtlpLog, OtlpSpan, TimeLimits } from "@/lib/otlp/types";
import type { Checked } from "../ingest/intake";

export interface Records extends Checked {
  /** About what they took in the file. */
  size: number;
}

export type FilePart = Records | (Problem & { isNamed?: boolean }) | { metrics: true };

type Bytes = AsyncIterable<Buffer>;

const HEAD_BYTES = 512;
const GZIP = "\x1f\x8b";
/** Of a protobuf request. */
const FIRST_TAG = "\x0a";
const UNPACK = "Unpack it first: only gzip is read as it is";
const OTHER_FILES: [signature: RegExp, problem: string][] = [
  [/^PK\W{2}/, `is a ZIP archive. ${UNPACK}`],
  [/^(?:[\s\S]{4})?\(\xb5\/\xfd/, `is compressed with zstd. ${UNPACK}`],
  [/^[\s\S]{257}ustar/, `is a tar archive. ${UNPACK}`],
  [/^PAR1/, `is a Parquet file, and not ${READABLE}`],
];

class TooLarge extends Error {}

/** The first bytes, one character each, and the whole stream again. */
async function peek(source: Bytes): Promise<[head: string, all: Bytes]> {
  const chunks = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return [head.toString("latin1", 0, HEAD_BYTES), all()];
}

function through<Chunk>(source: Bytes, transform: NodeJS.ReadWriteStream): AsyncIterable<Chunk> {
  // A failure destroys the transform, and so reaches whoever reads it.
  return pipeline(Readable.from(source, { objectMode: false }), transform, () => {}) as AsyncIterable<Chunk>;
}

async function* limited(source: Bytes, maxBytes: number): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLarge();
    yield chunk;
  }
}

function decode(spans: Decoding<OtlpSpan>, logs: Decoding<OtlpLog>, size: number): Records {
  const rejections: RejectionCounts = {};
  const valid = <Item>(items: Decoding<Item>): Item[] =>
    [...items].filter((item): item is Item => {
      if (item instanceof Rejection) countRejection(rejections, item.reason);
      return item !== null && !(item instanceof Rejection);
    });
  return { spans: valid(spans), logs: valid(logs), rejections, size };
}

function readJson({ place, value, size }: JsonDocument, limits: TimeLimits): FilePart {
  try {
    const reading = readDocument(value);
    if ("problem" in reading) return { place, ...reading };
    if ("metrics" in reading) return reading;
    return decode(spansIn(reading, limits), logsIn(reading), size);
  } catch (error) {
    if (error instanceof RangeError) return { place, problem: "nested too deeply" };
    if (error instanceof OtlpError) return { place, problem: error.message.replace(/^The body is |\.$/g, "") };
    throw error;
  }
}

/** A file does not say which signal it holds. A span starts with its trace id, and a log record with one of its times. */
function readPiece({ encoding, records }: Piece, limits: TimeLimits): Records {
  const isLog = ({ bytes }: Piece["records"][number]): boolean => bytes?.[0] === 0x09 || bytes?.[0] === 0x59;
  return decode(
    spansIn({ encoding, records: records.filter((record) => !isLog(record)) }, limits),
    logsIn({ encoding, records: records.filter(isLog) }),
    records.reduce((size, { bytes }) => size + (bytes?.length ?? 0), 0),
  );
}

/** JSON has no control characters but white space, and protobuf's first fields are made of them. */
function isBinary(head: string): boolean {
  const encoding = getEncoding(Buffer.from(head, "latin1"), { transportLayerEncodingLabel: "utf-8" });
  return encoding === "UTF-8" && [...head].some((char) => char < " " && !"\t\n\r".includes(char));
}

async function* partsOf(source: Bytes, limits: TimeLimits, maxBytes: number): AsyncGenerator<FilePart> {
  const [outerHead, packed] = await peek(source);
  const unpacked = outerHead.startsWith(GZIP) ? through<Buffer>(packed, createGunzip()) : packed;
  const [head, bytes] = await peek(limited(unpacked, maxBytes));
  const [, other] = OTHER_FILES.find(([signature]) => signature.test(head)) ?? [];
  if (other) yield { place: "", problem: other };
  else if (isBinary(head) && [head[0], head[LENGTH_BYTES]].includes(FIRST_TAG)) {
    for await (const piece of splitMessages(bytes, head[0] !== FIRST_TAG)) yield readPiece(piece, limits);
  } else if (isBinary(head)) {
    yield { place: "", problem: "is neither OTLP protobuf nor JSON (in UTF-8, or UTF-16 with a byte-order mark)" };
  } else {
    const text = through<string>(bytes, new DecodeStream({ transportLayerEncodingLabel: "utf-8" }));
    for await (const part of splitDocuments(text)) yield "value" in part ? readJson(part, limits) : part;
  }
}

function whyUnreadable(error: unknown): string {
  if (error instanceof TooLarge) return UPLOAD_TOO_LARGE;
  const { message } = error as Error;
  return error instanceof OtlpError
    ? message.replace(/^The (?:body|request) |\.$/g, "")
    : `cannot be read (${message})`;
}

/**
 * The records of a file in any format that can be imported, a bounded part at a time. A file that cannot be read to its
 * end is a problem like any other, and what came before still counts.
 */
export async function* readFile(source: Bytes, limits: TimeLimits, maxBytes: number): AsyncGenerator<FilePart> {
  let isEmpty = true;
  try {
    for await (const part of partsOf(source, limits, maxBytes)) {
      // A file that starts in another tool's format is named once, and not for each of its spans.
      if (isEmpty && "isNamed" in part && part.isNamed) return yield { place: "", problem: part.problem };
      isEmpty = false;
      yield part;
    }
    if (isEmpty) yield { place: "", problem: "is empty" };
  } catch (error) {
    yield { place: "", problem: whyUnreadable(error) };
  }
}
