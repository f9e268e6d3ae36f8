import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";
import type { Project } from "@/lib/model/project";
import { OtlpError, type RejectionCounts, type RejectionReason } from "@/lib/otlp/errors";
import { type FilePart, splitFile } from "@/lib/otlp/split-file";
import type { Signal } from "@/lib/otlp/types";
import type { Ingest } from "../ingest/ingest";

export interface ImportTotals {
  stored: Record<Signal, number>;
  duplicate: number;
  rejected: number;
  rejections: RejectionCounts;
}

export interface ImportTarget {
  ingest: Ingest;
  project: Project;
  totals: ImportTotals;
  onProblem(place: string, problem: string): void;
  onProgress(): void;
}

type Request = Extract<FilePart, { request: unknown }>;

/** Small requests are committed together, since a commit for each line would set the pace. */
const BATCH_SIZE = 1024 * 1024;
const ENVELOPE_KEYS = { traces: "resourceSpans", logs: "resourceLogs" } as const;
const GZIP_FIRST_BYTE = 0x1f;

async function* textOf(source: Readable): AsyncGenerator<string> {
  const chunks: AsyncIterableIterator<Buffer> = source[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Buffer> {
    yield first.value;
    yield* chunks;
  }
  const inflate = first.value[0] === GZIP_FIRST_BYTE ? [createGunzip()] : [];
  const text = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  // A failure destroys `text`, and so reaches whoever reads it.
  pipeline([Readable.from(all()), ...inflate, text], () => {});
  yield* text;
}

async function store(target: ImportTarget, signal: Signal, requests: Request[]): Promise<void> {
  const key = ENVELOPE_KEYS[signal];
  const [only] = requests;
  if (!only) return;
  try {
    const merged = { [key]: requests.flatMap(({ request }) => request[key] ?? []) };
    const result = await target.ingest.acceptParsed(target.project, signal, merged);
    const { totals } = target;
    totals.stored[signal] += result.stored;
    totals.duplicate += result.duplicate;
    totals.rejected += result.rejected;
    for (const [reason, count] of Object.entries(result.rejections) as [RejectionReason, number][]) {
      totals.rejections[reason] = (totals.rejections[reason] ?? 0) + count;
    }
  } catch (error) {
    if (!(error instanceof OtlpError)) throw error;
    if (requests.length === 1) target.onProblem(only.place, error.message);
    else for (const request of requests) await store(target, signal, [request]);
  }
}

/** A file that cannot be read to its end is a problem like any other, and what came before still goes in. */
async function* partsOf(source: Readable): AsyncGenerator<FilePart> {
  let place = "";
  try {
    for await (const part of splitFile(textOf(source))) {
      place = `after ${part.place}`;
      yield part;
    }
  } catch (error) {
    yield { place, problem: `cannot be read (${(error as Error).message})` };
  }
}

export async function importFile(source: Readable, target: ImportTarget): Promise<void> {
  let batch: Request[] = [];
  let [batchSize, empty] = [0, true];
  const flush = async (): Promise<void> => {
    for (const signal of ["traces", "logs"] as const) {
      await store(
        target,
        signal,
        batch.filter(({ request }) => ENVELOPE_KEYS[signal] in request),
      );
    }
    [batch, batchSize] = [[], 0];
    target.onProgress();
  };
  for await (const part of partsOf(source)) {
    empty = false;
    if ("problem" in part) {
      target.onProblem(part.place, part.problem);
      continue;
    }
    batch.push(part);
    batchSize += part.size;
    if (batchSize >= BATCH_SIZE) await flush();
  }
  await flush();
  if (empty) target.onProblem("", "is empty");
}
