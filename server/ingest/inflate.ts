import { finished, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { Refusal } from "./refusal";

/** Each chunk is a trip to the thread pool, and the default is a quarter of this. */
const chunkSize = 64 * 1024;
/** zstd's own number for the largest window, which a sender could else set to 128 MiB. Exporters use 8 at most. */
const ZSTD_WINDOW_LOG_MAX = 100;

// Node has it from 22.15.
const { createZstdDecompress } = zlib as { createZstdDecompress?: (options: object) => Transform };

const INFLATERS = new Map<string, () => Transform>([
  ["gzip", () => zlib.createUnzip({ chunkSize })],
  ["deflate", () => zlib.createUnzip({ chunkSize })],
]);
if (createZstdDecompress)
  INFLATERS.set("zstd", () => createZstdDecompress({ chunkSize, params: { [ZSTD_WINDOW_LOG_MAX]: 24 } }));

export const COMPRESSIONS: readonly string[] = [...INFLATERS.keys()];

function inflaterFor(compression: string, header: string): Transform {
  const create = INFLATERS.get(compression);
  if (create) return create();
  const hint = compression === "zstd" ? " For zstd, run Lastword on Node 22.15 or later." : "";
  throw new Refusal("unsupported", `${header} must be ${COMPRESSIONS.join(", ")} or absent.${hint}`, "compression");
}

/** Reads no faster than its chunks are taken. A reader that stops early leaves the source open, so that it can be answered. */
export async function* inflated(source: Readable, sent: string | undefined, header: string): AsyncGenerator<Buffer> {
  const compression = sent?.trim().toLowerCase() || "identity";
  const inflater = compression === "identity" ? null : source.pipe(inflaterFor(compression, header));
  if (inflater) finished(source, { writable: false }, (error) => error && inflater.destroy(error));
  try {
    yield* (inflater ?? source).iterator({ destroyOnReturn: inflater !== null });
  } catch (error) {
    throw new Refusal(
      "bad_request",
      `The body could not be read or inflated: ${(error as Error).message}.`,
      "unreadable",
    );
  } finally {
    // Unpiping pauses the source, which must not happen later, while its rest is being discarded.
    if (inflater) source.unpipe(inflater);
  }
}
