import { createLogUpdate } from "log-update";

export interface Progress {
  update(text: string): void;
  /** Prints a line that stays. */
  note(text: string): void;
  clear(): void;
}

/** On a terminal, one line that rewrites itself. In a log, a line every few seconds. */
export function startProgress(stream: NodeJS.WriteStream = process.stderr): Progress {
  const everyMs = stream.isTTY ? 100 : 3000;
  let last = performance.now();
  const line = createLogUpdate(stream, { showCursor: true });
  // File names and files are other people's text, and must not steer the terminal.
  const plain = (text: string): string => text.replaceAll(/\p{Cc}/gu, "\uFFFD");
  return {
    clear: line.clear,
    update: (text: string): void => {
      if (performance.now() - last < everyMs) return;
      last = performance.now();
      if (stream.isTTY) line(plain(text));
      else stream.write(`${plain(text)}\n`);
    },
    note: (text: string): void => {
      line.clear();
      stream.write(`${plain(text)}\n`);
    },
  };
}
