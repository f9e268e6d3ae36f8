import { expect, test } from "vitest";
import { endsInRepetition } from "./repetition";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const INTRO = "Thanks for asking. Here is what I found about the ferry. ";
const PARAGRAPH = lines(12, (index) => `The crossing takes ${index + 20} minutes in calm weather.`);

test.each([
  ["a sentence", INTRO + "The ferry leaves at noon. ".repeat(30)],
  ["a sentence cut in the middle", `${INTRO + "The ferry leaves at noon. ".repeat(30)}The fer`],
  ["a sentence cut inside a character", `${"渡轮中午出发，请准时到达。".repeat(60)}渡\uFFFD`],
  ["one word", INTRO + "very ".repeat(200)],
  ["words with commas", INTRO + "and so on, ".repeat(60)],
  ["a long paragraph", INTRO + `${PARAGRAPH}\n\n`.repeat(5)],
  ["a passage that holds a shorter one", `${"ha ".repeat(150)}said the captain. `.repeat(5) + "ha ".repeat(100)],
  ["a sentence in a JSON string", `{"summary": "${"It is on time. ".repeat(50)}`],
  ["endless white space after JSON", `{"ok": true${"\n ".repeat(1500)}`],
  ["a table's rule that never ends", `| Port | Time |\n| ${"-".repeat(4000)}`],
  ["one row without end", "| Quay | noon | on time |\n".repeat(150)],
  ["more than is read", "The ferry leaves at noon. ".repeat(100_000)],
])("%s is a repetition", (_, text) => expect(endsInRepetition(text)).toBe(true));

test.each([
  ["nothing", ""],
  ["prose", INTRO + PARAGRAPH],
  ["a repetition that the answer got past", "The ferry leaves at noon. ".repeat(30) + PARAGRAPH],
  ["a table", lines(200, (row) => `| Quay ${row} | noon | on time |`)],
  ["a table that ends in equal rows", `| a | b |\n|---|---|\n${"| not known | not known |\n".repeat(40)}`],
  ["a blank form", `| Name | Date | Signature |\n${"|      |      |           |\n".repeat(50)}`],
  ["a list with a shared prefix", lines(100, (item) => `- Check that the mooring line is fast at berth ${item}`)],
  ["a numbered list of equal items", lines(100, (item) => `${item + 1}. Not applicable`)],
  ["CSV", lines(300, (row) => `${row},north,0,0,0,pending`)],
  ["CSV that ends in equal rows", "north,pending,0,0\n".repeat(60)],
  ["JSON records", JSON.stringify(Array.from({ length: 200 }, (_, id) => ({ id, state: "open" }))).slice(0, -9)],
  ["JSON with equal records", JSON.stringify(Array(30).fill({ name: "", active: false }), null, 2).slice(0, -2)],
  ["a vector of zeros", `[0.3, ${"0.0, ".repeat(2000)}`],
  ["a matrix of zeros", "  [0, 0, 0, 0, 0, 0, 0, 0],\n".repeat(200)],
  ["a list of nulls", `[${"null,".repeat(900)}`],
  ["unrolled code", "  crc = table[(crc ^ *next++) & 0xff] ^ (crc >> 8);\n".repeat(16)],
  ["tests of one shape", lines(60, (n) => `test("case ${n}", () => {\n  expect(run(${n})).toBe(true);\n});`)],
  ["closing tags", "</div>\n".repeat(80)],
  ["a log", lines(200, (second) => `12:00:${second} INFO waiting for the harbour master`)],
  ["a chorus", PARAGRAPH + "Row, row against the tide, and bring the old boat home\n".repeat(4)],
  ["a heading's rule", `${PARAGRAPH}\n${"=".repeat(500)}`],
  ["base64 of a blank image", `iVBORw0KGgo${"A".repeat(1200)}`],
  ["a gene's repeats", `ATGGCGACC${"CAG".repeat(200)}`],
])("%s is none", (_, text) => expect(endsInRepetition(text)).toBe(false));
