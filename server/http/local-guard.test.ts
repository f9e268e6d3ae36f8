import { expect, test } from "vitest";
import { localRefusal } from "./local-guard";

const PUBLIC_URL = "http://localhost:4318";
const post = (origin?: string, host = "localhost:4318", publicUrl = PUBLIC_URL) =>
  localRefusal({ method: "POST", headers: { host, origin } }, publicUrl);

test.each(["localhost:4318", "LOCALHOST", "127.0.0.1:4318", "[::1]:4318", "localhost:9000", "traces.localhost:4318"])(
  "answers to Host %s",
  (host) => expect(localRefusal({ headers: { host } }, PUBLIC_URL)).toBeNull(),
);

test.each([
  undefined,
  "",
  "example.com",
  "localhost.example.com",
  "notlocalhost",
  "127.0.0.1.example.com",
  "example.com@localhost",
  "localhost/example.com",
  "192.0.2.1:4318",
  "[::1",
])("refuses Host %s, even to read", (host) => {
  expect(localRefusal({ method: "GET", headers: { host } }, PUBLIC_URL)).toMatch(/loopback Host/);
});

test.each([undefined, "http://localhost:4318", "http://127.0.0.1:4318"])("takes a write from Origin %s", (origin) => {
  expect(post(origin)).toBeNull();
});

test.each(["https://example.com", "http://example.com:4318", "http://localhost:3000", "null", ""])(
  "refuses a write from Origin %j",
  (origin) => expect(post(origin)).toMatch(/another Origin/),
);

test("takes writes through a forwarded port and from the origin of PUBLIC_URL", () => {
  expect(post("http://localhost:9000", "localhost:9000")).toBeNull();
  expect(post("https://traces.localhost", "127.0.0.1:4318", "https://traces.localhost")).toBeNull();
});

test("a foreign Origin may read, which browsers keep from it, but may not open a WebSocket", () => {
  const headers = { host: "localhost:4318", origin: "https://example.com" };
  expect(localRefusal({ method: "GET", headers }, PUBLIC_URL)).toBeNull();
  expect(localRefusal({ method: "GET", headers: { ...headers, upgrade: "websocket" } }, PUBLIC_URL)).toMatch(/Origin/);
});

test.each(["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"])(
  "refuses a request with %s, and names the remedy",
  (name) => {
    for (const [value, isOtlp] of [
      ["127.0.0.1", false],
      ["", true],
    ] as const) {
      const refusal = localRefusal({ headers: { host: "127.0.0.1:4318", [name]: value } }, PUBLIC_URL, isOtlp);
      expect(refusal).toMatch(new RegExp(`proxy forwarded.*${name}.*set PUBLIC_URL`));
    }
  },
);

test("a container may send spans to host.docker.internal, and do nothing else", () => {
  const send = (headers: object, isOtlp = true) =>
    localRefusal({ method: "POST", headers: { host: "host.docker.internal:4318", ...headers } }, PUBLIC_URL, isOtlp);
  expect(send({})).toBeNull();
  expect(send({}, false)).toMatch(/loopback Host/);
  expect(send({ origin: "http://host.docker.internal:4318" })).toMatch(/another Origin/);
  expect(send({ host: "host.docker.internal.example.com" })).toMatch(/host\.docker\.internal.*--network host/);
});
