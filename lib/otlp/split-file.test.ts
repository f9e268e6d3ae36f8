import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { splitFile } from "./split-file";

const request = { resourceSpans: [{ scopeSpans: [{}] }] };
const line = JSON.stringify(request);
const pretty = JSON.stringify(request, null, 2);

/** In pieces of seven characters, so that lines cross chunks. */
async function split(text) {
  const parts = await Readable.from(splitFile(Readable.from(text.match(/.{1,7}/gs) ?? []))).toArray();
  return parts.map((part) => (part.problem ? `${part.place}: ${part.problem.replace(/ \(.*|:.*/, "")}` : part.request));
}

test.each([
  ["one line with no newline", line, [request]],
  ["CRLF and blank lines", `\r\n${line}\r\n\r\n  \r\n${line}\r\n`, [request, request]],
  ["CR alone", `${line}\r${line}\r`, [request, request]],
  ["a CRLF across two chunks", `      \r\noops\r\n${line}`, ["line 2: not valid JSON", request]],
  [
    "an array of requests",
    JSON.stringify([request, request], null, 2),
    [{ resourceSpans: [...request.resourceSpans, ...request.resourceSpans], resourceLogs: [] }],
  ],
  ["files joined with their byte-order marks", `${line}\n\uFEFF${line}\n`, [request, request]],
  ["one request over many lines", `${pretty}\n`, [request]],
  ["the same with no indentation", pretty.replaceAll(/^ +/gm, ""), [request]],
  ["several such requests", `${pretty}\r\n${pretty}\r\n`, [request, request]],
  ["a bad first line", `{"resourceSpans":[\n${line}`, ["line 1: not valid JSON", request]],
  [
    "two bad lines",
    `${line}\noops\n{"a\n${line}`,
    [request, "line 2: not valid JSON", "line 3: not valid JSON", request],
  ],
  ["a last line cut short", `${line}\n\n${line.slice(0, 20)}`, [request, "line 3: not valid JSON"]],
  ["metrics", `{"resourceMetrics":[]}\n${line}`, ["line 1: not an OTLP request", request]],
  ["a request cut short", pretty.slice(0, -4), ["lines 1 to 7: not valid JSON"]],
])("%s", async (_, text, parts) => {
  expect(await split(text)).toEqual(parts);
});

test("a problem does not quote the line", async () => {
  const [part] = await Readable.from(splitFile(Readable.from(['{"prompt": secret words}']))).toArray();
  expect(part.problem).toMatch(/^not valid JSON/);
  expect(part.problem).not.toContain("secret");
});
