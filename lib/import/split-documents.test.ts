import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { splitDocuments } from "./split-documents";

const request = { resourceSpans: [{ scopeSpans: [{ name: 'a "}{" \\' }], padding: "x".repeat(300) }] };
const line = JSON.stringify(request);
const pretty = JSON.stringify(request, null, 2);
const early = "not valid JSON (it ends too early)";

async function split(text, size = 7) {
  const chunks = text.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
  const parts = await Readable.from(splitDocuments(Readable.from(chunks))).toArray();
  return parts.map((part) => (part.problem ? `${part.place}: ${part.problem}` : part.value));
}

describe.each([1, 7, 10_000])("in chunks of %i characters", (size) => {
  test.each([
    ["one line with no newline", line, [request]],
    ["CRLF and blank lines", `\r\n${line}\r\n\r\n  \r\n${line}\r\n\r\n`, [request, request]],
    ["CR alone", `${line}\r${line}\r`, [request, request]],
    ["a CRLF counts as one line", `${line}\r\noops\r\n${line}`, [request, "line 2: not a JSON object", request]],
    ["an indented array", JSON.stringify([request, request], null, 2), [request, request]],
    ["an array with one on each line", `[${line},\n${line},\n${line}\n]`, [request, request, request]],
    ["an array on each line", `[${line}]\n[${line}]\n`, [request, request]],
    ["back to back", `${line}${pretty}${pretty}${line}`, [request, request, request, request]],
    ["files joined with their byte-order marks", `${line}\n\uFEFF${line}\uFEFF${line}`, [request, request, request]],
    ["many lines with no indentation", pretty.replaceAll(/^ +/gm, ""), [request]],
    ["a first line that stops between values", `{"resourceSpans":[\n${line}`, [`line 1: ${early}`, request]],
    ["a line that stops in a string", `{"a":"b\n{"c":1}`, [`line 1: ${early}`, { c: 1 }]],
    ["a bad line in an array", `[\n  {"a":"b\n  ${line}\n]`, [`line 2: ${early}`, request]],
    ["lines of a log", `[INFO] go\nnow\n${line}`, ["lines 1 to 2: not a JSON object", request]],
    ["a last line that stops", `${line}\n\n${line.slice(0, 20)}`, [request, `line 3: ${early}`]],
    ["an indented one that stops", pretty.slice(0, -6), [`lines 1 to 10: ${early}`]],
    ["a fault deep in one", `${pretty.replace('"name":', '"name"')}\n${line}`, ["line 6: not valid JSON", request]],
    ["an array that stops", `[${line},\n`, [request, ": ends before its array is closed"]],
    ["Python's NaN", '{"a":[NaN,-Infinity,1E3,true]}', [{ a: ["NaN", "-Infinity", 1000, true] }]],
    [
      "64-bit integers",
      '{"a":1777555053780274701,"b":[-9223372036854775807, 1771237534577907, 0.12345678901234567,\n18446744073709551615\n]}',
      [
        {
          a: "1777555053780274701",
          b: ["-9223372036854775807", 1771237534577907, 0.12345678901234566, "18446744073709551615"],
        },
      ],
    ],
  ])("%s", async (_, text, parts) => {
    expect(await split(text, size)).toEqual(parts);
  });
});

test("a problem does not quote the file", async () => {
  expect(await split('{"prompt": secret words}\nsecret words')).toEqual([
    "line 1: not valid JSON",
    "line 2: not a JSON object",
  ]);
});

test("an array on one line gives each item before the rest has come", async () => {
  let sent = 0;
  async function* endless() {
    yield "[";
    for (; ; sent++) yield `${line},`;
  }
  expect((await splitDocuments(endless()).next()).value.value).toEqual(request);
  expect(sent).toBe(0);
});

test("a document past the limit is named, and the next is read", async () => {
  async function* chunks() {
    yield '{"a":"';
    for (let mib = 0; mib <= 64; mib++) yield "x".repeat(2 ** 20);
    yield `"}\n${line}`;
  }
  expect(await Readable.from(splitDocuments(chunks())).toArray()).toMatchObject([
    { place: "line 1", problem: expect.stringContaining("larger than 64 MiB") },
    { value: request },
  ]);
});
