import { expect, test } from "vitest";
import { callPages, tracePages } from "@/db/traces/export-pages";
import { CALL_COLUMNS, TRACE_COLUMNS } from "@/lib/export/columns";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { download } from "./write-rows";

const { newProject } = await createTestIngest();
const NEWEST_FIRST = { key: "time", descending: true };
const linesOf = async (response) =>
  (await response.text())
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test("every matching trace and call is written once, across pages whose edges tie in time", async () => {
  const scope = await newProject();
  const start = +scope.now - 60_000;
  const roots = Array.from({ length: 12 }, (_, n) => span({ start: start + (n % 2) }));
  const calls = roots.flatMap((parent, n) =>
    ["stop", "length", "length"].slice(0, 1 + (n % 3)).map((finish) => call({ parent, finish })),
  );
  await scope.send([...roots, ...calls]);
  await (await newProject()).send([call({ finish: "length" })]);
  const cut = calls.filter(({ attributes }) => attributes["gen_ai.response.finish_reasons"][0] === "length");
  const filter = parseFilter("outcome=truncated");

  const traces = await linesOf(await download(tracePages(scope, filter, NEWEST_FIRST, 3), TRACE_COLUMNS, "jsonl", "t"));
  expect(traces.map((row) => row.trace_id).sort()).toEqual([...new Set(cut.map((one) => one.traceId))].sort());
  expect(traces[0]).toMatchObject({ chips: ["truncated"], cause: "output_truncated", models: ["gpt-4o"], user: null });

  for (const descending of [true, false]) {
    const rows = await linesOf(await download(callPages(scope, filter, descending, 4), CALL_COLUMNS, "jsonl", "c"));
    expect(rows.map((row) => row.span_id).sort()).toEqual(cut.map((one) => one.spanId).sort());
    expect(rows[0]).toMatchObject({
      start_time: new Date(start + Number(descending)).toISOString(),
      max_tokens: 256,
      finish_raw: "length",
    });
    expect(Object.keys(rows[0])).toEqual(Object.keys(CALL_COLUMNS));
  }
});

async function* pagesOf(...pages) {
  for (const page of pages) yield typeof page === "function" ? page() : page;
}

test.each([
  ["=1+1", `"'=1+1"`],
  ["+1", `"'+1"`],
  ["-1", `"'-1"`],
  ["@SUM(A1)", `"'@SUM(A1)"`],
  ["\t=1", `"'\t=1"`],
  ["\n =1", `"'\n =1"`],
  ["＝1", `"'＝1"`],
  [["=1", "b"], `"'=1 b"`],
  ['a",=1', `"a"",=1"`],
  ["é😀;x", `"é😀;x"`],
  [-1.5, "-1.5"],
  [null, ""],
])("the CSV cell for %j is text, not a formula", async (value, cell) => {
  const response = await download(pagesOf([value]), { id: () => 1, value: (row) => row }, "csv", "t");
  expect(Buffer.from(await response.arrayBuffer()).toString()).toBe(`\uFEFFid,value\r\n1,${cell}\r\n`);
});

test("pages are read only as fast as the client takes them", async () => {
  let read = 0;
  const pages = pagesOf(...Array.from({ length: 100 }, () => () => [read++]));
  const reader = (await download(pages, { n: (row) => row }, "csv", "t")).body.getReader();
  await reader.read();
  await new Promise(setImmediate);
  await reader.cancel();
  expect(read).toBe(2);
});

test("a failure is an error before the first page, and a broken download after it", async () => {
  const fail = () => {
    throw new Error("The database went away");
  };
  await expect(download(pagesOf(fail), {}, "csv", "t")).rejects.toThrow("went away");
  await expect((await download(pagesOf([1], fail), {}, "csv", "t")).text()).rejects.toThrow("went away");
});
