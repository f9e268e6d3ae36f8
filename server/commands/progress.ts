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
  const clear = (): void => {
    if (stream.isTTY) stream.write("\r\x1b[K");
  };
  // File names and files are other people's text, and must not steer the terminal.
  const plain = (text: string): string => text.replaceAll(/\p{Cc}/gu, "\uFFFD");
  return {
    clear,
    update: (text: string): void => {
      if (performance.now() - last < everyMs) return;
      last = performance.now();
      clear();
      stream.write(stream.isTTY ? plain(text).slice(0, (stream.columns || 80) - 1) : `${plain(text)}\n`);
    },
    note: (text: string): void => {
      clear();
      stream.write(`${plain(text)}\n`);
    },
  };
}
