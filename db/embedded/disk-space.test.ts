import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { diskSpace, measureDisk } from "./disk-space";
import { logLimitMegabytes } from "./fit-log";

const MB = 1024 * 1024;

test.each([
  [287e6, 252e9, 128e6, false],
  [127e6, 252e9, 128e6, true],
  [101e6, 400e6, 100e6, false],
  [45e6, 150e6, 64e6, true],
])("with %d of %d bytes free, the reserve is %d, and full is %s", (free, total, reserveBytes, isFull) => {
  expect(diskSpace(free, total)).toEqual({ freeBytes: free, reserveBytes, isFull });
});

test("a disk that cannot be measured is unknown, not full", async () => {
  expect(await measureDisk(`${tmpdir()}/no/such/folder`)).toBeNull();
});

test("the log's limit falls with the room, and the log's own growth does not lower it", () => {
  const limit = (freeMb, logMb) => logLimitMegabytes(diskSpace(freeMb * MB, 1e12), logMb);
  expect([100_000, 10_000, 1000, 300, 0].map((free) => limit(free, 16))).toEqual([4096, 2048, 256, 64, 32]);
  expect(limit(1000 - 240, 256)).toBe(256);
});
