import type { Readable, Writable } from "node:stream";

const MAX_BYTES = 16 * 1024 * 1024;

export type Feed = (stdin: Writable) => void;

/** Gives every run what was piped to the drill. It doesn't wait for the end, since some CI systems never close the pipe. */
export function replayInput(source: Readable & { isTTY?: boolean }): Feed {
  if (source.isTTY) return (stdin) => stdin.end();
  const chunks: Buffer[] = [];
  let [bytes, isOver] = [0, false];
  let current: Writable | undefined;
  const finish = (): void => {
    isOver = true;
    current?.end();
  };
  source.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    current?.write(chunk);
    bytes += chunk.length;
    if (bytes > MAX_BYTES) source.destroy();
  });
  for (const event of ["end", "close", "error"]) source.on(event, finish);
  return (stdin) => {
    current = stdin;
    for (const chunk of chunks) stdin.write(chunk);
    if (isOver) stdin.end();
  };
}
