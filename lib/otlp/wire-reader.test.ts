import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { WireReader } from "./wire-reader";

test("strings read as protobufjs reads them, whatever was read before", () => {
  const texts = ["", "é", "Ã", "x".repeat(64), "x".repeat(65), "x".repeat(200)].map((text) => Buffer.from(text));
  // Far more than are remembered, and every broken pair of bytes among them.
  for (let n = 0; n < 65_536; n++) texts.push(Buffer.from([n >> 8, n & 255]), Buffer.from([n & 255]));
  const writer = protobuf.Writer.create();
  for (const text of texts) writer.bytes(text);
  const reader = new WireReader(Buffer.from(writer.finish()));
  expect(texts.filter((text) => reader.string() !== text.toString())).toEqual([]);
});

test("a known string that runs past the end of its message is refused", () => {
  const bytes = Buffer.from("\x03abc");
  expect(new WireReader(bytes).string()).toBe("abc");
  expect(() => Object.assign(new WireReader(bytes), { len: 3 }).string()).toThrow(RangeError);
});
