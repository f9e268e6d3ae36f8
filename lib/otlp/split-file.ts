import { isObject, type Json } from "@/lib/base/values";
import { MAX_RECORD_BYTES, MIB } from "./limits";

/** One request of a file, or what is wrong there. `place` reads like "line 7". */
export type FilePart = { place: string; request: Json; size: number } | { place: string; problem: string };

interface Line {
  number: number;
  /** Null for a line past the size limit. */
  text: string | null;
}

const TOO_LARGE = `larger than ${MAX_RECORD_BYTES / MIB} MiB. Export JSON Lines with smaller batches`;

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<Line> {
  let line: Line = { number: 1, text: "" };
  let endedInReturn = false;
  for await (const chunk of chunks) {
    const rest = endedInReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    endedInReturn = chunk.endsWith("\r");
    for (const [index, piece] of rest.split(/\r\n?|\n/).entries()) {
      if (index > 0) {
        yield line;
        line = { number: line.number + 1, text: "" };
      }
      line.text = line.text === null || line.text.length + piece.length > MAX_RECORD_BYTES ? null : line.text + piece;
    }
  }
  yield line;
}

function isRequest(value: unknown): value is Json {
  return isObject(value) && ("resourceSpans" in value || "resourceLogs" in value || Object.keys(value).length === 0);
}

/** Tools such as `jq --slurp` gather requests into an array. */
function merged(requests: Json[]): Json {
  const all = (key: string): unknown[] => requests.flatMap((request) => request[key] ?? []);
  return { resourceSpans: all("resourceSpans"), resourceLogs: all("resourceLogs") };
}

function parse(place: string, text: string): FilePart {
  try {
    // Files joined with cat keep each one's byte-order mark, which trim removes.
    const request: unknown = JSON.parse(text.trim());
    if (isRequest(request)) return { place, request, size: text.length };
    if (Array.isArray(request) && request.every(isRequest))
      return { place, request: merged(request), size: text.length };
    return { place, problem: "not an OTLP request: expected an object with resourceSpans or resourceLogs" };
  } catch (error) {
    // V8 quotes the input after the first comma, and that may be a prompt.
    return { place, problem: `not valid JSON (${(error as Error).message.replace(/, (\.\.\.)?".*/s, "")})` };
  }
}

/** Lines that were no request by themselves, and may be one written over many. */
class Pending {
  private lines: { number: number; text: string }[] = [];
  size = 0;

  get indented(): boolean {
    return /^\s/.test(this.lines.at(-1)?.text ?? "");
  }

  add(number: number, text: string): void {
    this.size += text.length;
    if (this.size <= MAX_RECORD_BYTES) this.lines.push({ number, text });
  }

  /** `amongLines`: the file has shown itself to be JSON Lines, so each bad line is named by itself. */
  take(amongLines: boolean): FilePart[] {
    const { lines, size } = this;
    [this.lines, this.size] = [[], 0];
    const [first, last] = [lines[0]?.number, lines.at(-1)?.number];
    if (!first) return [];
    if (size > MAX_RECORD_BYTES)
      return [{ place: `line ${first}`, problem: `the request that starts here is ${TOO_LARGE}` }];
    const whole = parse(
      first === last ? `line ${first}` : `lines ${first} to ${last}`,
      lines.map((line) => line.text).join("\n"),
    );
    return "request" in whole || !amongLines ? [whole] : lines.map((line) => parse(`line ${line.number}`, line.text));
  }
}

/**
 * Streams the requests of a file: one on each line, or one (or several) spread over many lines.
 * A streaming JSON parser cannot go on after a broken line, and takes several times as long as `JSON.parse`.
 */
export async function* splitFile(chunks: AsyncIterable<string>): AsyncGenerator<FilePart> {
  const pending = new Pending();
  let amongLines = false;
  for await (const { number, text } of linesOf(chunks)) {
    const place = `line ${number}`;
    if (text === null) {
      yield { place, problem: TOO_LARGE };
      continue;
    }
    const trimmed = text.trim();
    if (!trimmed) continue;
    const mayBeWhole =
      trimmed.startsWith("{") &&
      trimmed.endsWith("}") &&
      (pending.size === 0 || /"resource(Spans|Logs)"/.test(trimmed));
    const part = mayBeWhole ? parse(place, trimmed) : null;
    if (part && ("request" in part || pending.size === 0)) {
      amongLines = true;
      yield* pending.take(true);
      yield part;
      continue;
    }
    // A brace in the first column after indented lines ends one request of several, as jq prints them.
    const closes = text.trimEnd() === "}" && pending.indented;
    pending.add(number, text);
    if (closes) yield* pending.take(false);
  }
  yield* pending.take(amongLines);
}
