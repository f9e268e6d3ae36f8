import { createReadStream, existsSync, rmSync } from "node:fs";
import { open, rename, stat } from "node:fs/promises";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { cutShort, damaged, notABackup } from "@/db/backup/format";
import { errorCode, UserError } from "@/lib/base/user-error";

/** In place of a file: standard input or output. */
export const STREAM = "-";

const CHUNK_BYTES = 256 * 1024;

/** Names the file in a failure of the file system, and leaves any other failure as it is. */
function naming(verb: string, file: string, error: unknown): unknown {
  const isOurs = error instanceof Error && "syscall" in error && /^E(?!CONN|TIMEDOUT)/.test(errorCode(error) ?? "");
  return isOurs ? new UserError(`Cannot ${verb} ${file}: ${error.message.split(",")[0]}.`) : error;
}

function compressInto(output: Writable, bytes: AsyncIterable<Buffer>, signal: AbortSignal): Promise<void> {
  return pipeline(bytes, createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES }), output, {
    signal,
    end: output !== process.stdout,
  });
}

/** The file gets its name only once it is whole and on disk. Only its owner may read it. */
export async function saveBackupFile(file: string, bytes: AsyncIterable<Buffer>, signal: AbortSignal): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  const removeDraft = (): void => {
    if (existsSync(draft)) rmSync(draft);
  };
  // A lost database ends the command without waiting for this to fail.
  if (file !== STREAM) process.once("exit", removeDraft);
  try {
    if (file === STREAM) return await compressInto(process.stdout, bytes, signal);
    // Opened first, or an early failure would look for the draft before it exists.
    const output = await open(draft, "w", 0o600);
    await compressInto(output.createWriteStream({ flush: true }), bytes, signal);
    await rename(draft, file);
  } catch (error) {
    removeDraft();
    throw naming("write", file === STREAM ? "to standard output" : file, error);
  } finally {
    process.off("exit", removeDraft);
  }
}

/** Null for a pipe, which can be read only once. */
export async function backupFileSize(file: string): Promise<number | null> {
  if (file === STREAM) return null;
  const stats = await stat(file).catch((error: unknown) => Promise.reject(naming("read", file, error)));
  return stats.isFile() ? stats.size : null;
}

/** The inflated bytes. `onRead` is told how much of the file has been used. */
export async function* readBackupFile(
  file: string,
  signal: AbortSignal,
  onRead: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const input: Readable = file === STREAM ? process.stdin : createReadStream(file);
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  // Its failure also ends the loop below.
  pipeline(input, gunzip, { signal }).catch(() => {});
  try {
    for await (const chunk of gunzip) {
      onRead(gunzip.bytesWritten);
      yield chunk;
    }
  } catch (error) {
    if (errorCode(error) === "Z_BUF_ERROR") throw cutShort();
    if (errorCode(error) !== "Z_DATA_ERROR") throw naming("read", file, error);
    throw (error as Error).message === "incorrect header check" ? notABackup() : damaged("its checksum does not match");
  }
}
