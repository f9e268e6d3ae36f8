import { expect, test, vi } from "vitest";
import { clientAddressReader } from "./client-address";

const request = (remoteAddress, forwarded) => ({
  socket: { remoteAddress },
  headers: { "x-forwarded-for": forwarded },
});

test.each([
  ["::ffff:192.0.2.1", undefined, "192.0.2.1"],
  ["192.0.2.1", "198.51.100.1", "192.0.2.1"],
  ["10.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"],
  ["::ffff:10.0.0.1", "10.0.0.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"],
  ["10.0.0.1", "192.0.2.1:50123, 10.0.0.2:443", "192.0.2.1"],
  ["10.0.0.1", "[2001:DB8::1]:50123", "2001:db8::1"],
  ["10.0.0.1", "198.51.100.1, nonsense", "unknown"],
])("from %s, forwarded for %s, the client is %s", (peer, forwarded, client) => {
  expect(clientAddressReader({ trustedProxies: ["10.0.0.0/8"], mode: "team" }, {})(request(peer, forwarded))).toBe(
    client,
  );
});

test("says once that a proxy is not trusted", () => {
  const log = { warn: vi.fn() };
  const addressOf = clientAddressReader({ trustedProxies: [], mode: "team" }, log);
  expect([1, 2].map(() => addressOf(request("10.0.0.1", "192.0.2.1")))).toEqual(["10.0.0.1", "10.0.0.1"]);
  expect(log.warn).toHaveBeenCalledOnce();
});
