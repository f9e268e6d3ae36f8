import { StringDecoder } from "node:string_decoder";

/** Room for a reply that holds images. */
const MAX_LENGTH = 64 * 2 ** 20;
const FIELD = /^(?:event|id|retry)?:/;

/** Splits a body into server-sent events as it arrives, and keeps whatever else it holds, such as one JSON reply. */
export class BodyDecoder {
  /** Some of the body was too long to keep. */
  overflowed = false;
  private readonly utf8 = new StringDecoder("utf8");
  /** Decided by the first character, since some servers send no content type, or the wrong one. */
  private isJson: boolean | undefined;
  private isJsonLines = false;
  private line = "";
  private endedInReturn = false;
  private data: string | undefined;
  private other = "";

  constructor(private readonly onEvent: (data: string) => void) {}

  /** A line of JSON is an event, as in Ollama's streams. Some gateways label their server-sent events so too. */
  expectJsonLines(): void {
    [this.isJson, this.isJsonLines] = [false, true];
  }

  write(bytes: Uint8Array): void {
    if (this.overflowed) return;
    let text = this.utf8.write(bytes as Buffer);
    if (this.isJson === undefined) {
      text = text.trimStart();
      if (text) this.isJson = /^[[{]/.test(text);
    }
    if (this.isJson) this.other += text;
    else if (text) this.readLines(text);
    this.overflowed = this.other.length + this.line.length + (this.data?.length ?? 0) > MAX_LENGTH;
  }

  /** Gives the text that was in no event. */
  end(): string {
    this.readLines("\n\n\n");
    return this.overflowed ? "" : this.other;
  }

  private readLines(text: string): void {
    const fresh = this.endedInReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.endedInReturn = text.endsWith("\r");
    const lines = fresh.includes("\r") ? fresh.split(/\r\n?|\n/) : fresh.split("\n");
    lines[0] = this.line + lines[0];
    this.line = lines.pop() ?? "";
    for (const line of lines) this.readLine(line);
  }

  private readLine(line: string): void {
    const { data } = this;
    if (this.isJsonLines && line.startsWith("{")) {
      this.onEvent(line);
    } else if (line.startsWith("data:")) {
      this.data = data === undefined ? line.slice(5) : `${data}\n${line.slice(5)}`;
    } else if (line === "") {
      this.data = undefined;
      if (data !== undefined) this.onEvent(data.trim());
    } else if (!FIELD.test(line)) {
      this.other += `${line}\n`;
    }
  }
}
