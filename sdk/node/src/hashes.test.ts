import { expect, test } from "vitest";
import { requestHash } from "./hashes";

test("equal prompts have one hash, and any difference in text, order or type gives another", () => {
  const prompts = [
    ["ab", "c"],
    ["a", "bc"],
    ["c", "ab"],
    ["abc"],
    [["abc"]],
    ["3"],
    [3],
    [{ a: "b" }],
    [{ b: "a" }],
    [""],
    [],
  ];
  const hashes = prompts.map((prompt) => requestHash(prompt, "trace", true));
  expect(new Set(hashes).size).toBe(prompts.length);
  expect(structuredClone(prompts).map((prompt) => requestHash(prompt, "trace", true))).toEqual(hashes);
});
