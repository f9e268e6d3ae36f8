import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { attempt } from "./errors";
import { WireReader } from "./wire-reader";

test("strings read as Buffer reads them, whatever was read before", () => {
  const texts = ["", "é", "Ã", "x".repeat(64), "x".repeat(65), "x".repeat(200)].map((text) => Buffer.from(text));
  // Far more than are remembered, and every broken pair of bytes among them.
  for (let n = 0; n < 65_536; n++) {
    const pair = Buffer.from([n >> 8, n & 255]);
    texts.push(n % 2 ? Buffer.concat([pair, Buffer.from("tail")]) : Buffer.concat([Buffer.from("head"), pair]));
    texts.push(Buffer.alloc(n % 70, n & 3 ? "a" : pair));
  }
  const writer = protobuf.Writer.create();
  for (const text of texts) writer.bytes(text);
  const reader = new WireReader(Buffer.from(writer.finish()));
  expect(texts.filter((text) => reader.string() !== text.toString())).toEqual([]);
});

test("a known string that runs past the end of its record is refused", () => {
  const bytes = Buffer.from("\x05abcde");
  expect(new WireReader(bytes).string()).toBe("abcde");
  expect(attempt(() => new WireReader(bytes.subarray(0, 5)).string())).toEqual({ reason: "malformed" });
});
