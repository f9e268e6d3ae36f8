import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { checkCommandLine } from "@/lib/compare/command";
import { parseCompareRequest } from "@/lib/compare/request";
import { filterWith } from "@/lib/model/filter";
import { type CheckOptions, questionUrl } from "./question";

const SERVER = "https://lastword.example.com";
const ask = (options: Partial<CheckOptions>): string => questionUrl({ url: SERVER, candidate: "v2", ...options }).href;

test.each(["/", "//", "/api/v1", "/v1/traces", "/compare#top"])("the path %s of --url is dropped", (path) => {
  expect(ask({ url: SERVER + path })).toBe(`${SERVER}/api/v1/compare?candidate=v2`);
});

test.each([
  [["service=a&range=6h"]],
  [["?service=a&range=6h"]],
  [["service=a", " range=6h "]],
  [["/traces?service=a&range=6h"]],
  [["https://other.example.com/traces?service=a&range=6h#top"]],
])("--filter takes %j", (filter) => {
  expect(ask({ filter })).toBe(`${SERVER}/api/v1/compare?service=a&range=6h&candidate=v2`);
});

test("options override --filter, which overrides the query of --url", () => {
  const url = `${SERVER}/compare?project=demo&service=a&candidate=v1`;
  expect(ask({ url, filter: ["service=b&service=c&candidate=v0"], candidate: "1.2+b&x" })).toBe(
    `${SERVER}/api/v1/compare?project=demo&service=b&service=c&candidate=1.2%2Bb%26x`,
  );
});

test.each([
  [{ url: "localhost:4318" }, "must begin with http"],
  [{ url: "" }, "must begin with http"],
  [{ url: "https://me:secret@lastword.example.com" }, "cannot hold credentials"],
  [{ candidate: undefined }, "--candidate"],
  [{ baseline: "" }, "--baseline is empty"],
  [{ filter: ["service="] }, 'no value for "service"'],
])("%j is refused", (options, message) => {
  expect(() => ask(options)).toThrow(message);
});

test.each(["v42", "a b", "it's", '"$(exit 9)" `exit 9`; *', "a\\", "--wait", "a\n\u001b[2J", " ", "é&x=%41#", "‘a’"])(
  "the page's command asks the same through a shell, for the name %j",
  (name) => {
    const filter = filterWith({ service: [name], time: { from: new Date(0) } });
    const request = { by: `attr.${name}`, candidate: name, baseline: `${name}0`, margin: 0.05, filter };
    const line = checkCommandLine(SERVER, "demo", request);
    expect(line).not.toMatch(/[\p{Cc}\\]/u);
    const printed = execFileSync("sh", ["-c", `lastword() { shift; printf '%s\\0' "$@"; }; ${line}`], {
      encoding: "utf8",
    });
    const words = printed.split("\0").slice(0, -1);
    const { filter: text, ...options } = Object.fromEntries(
      words.flatMap((word, at) => (at % 2 ? [] : [[word.slice(2), words[at + 1]]])),
    );
    const { searchParams } = questionUrl({ url: "", ...options, filter: [text] });
    expect([searchParams.get("project"), parseCompareRequest(searchParams)]).toEqual(["demo", request]);
  },
);
