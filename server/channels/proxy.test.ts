import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { connect } from "node:net";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { testMessage } from "@/lib/alerts/message";
import { TEST_NOW, TEST_SITE } from "@/testing/alerts";
import { type Receiver, startReceiver } from "@/testing/receiver";
import { sendMessage } from ".";
import { proxyFor } from "./proxy";

vi.mock("node:dns/promises", () => ({
  lookup: async (host: string) => {
    const address = { "hooks.test": "127.0.0.1", "special.test": "0.0.0.0" }[host];
    if (!address) throw Object.assign(new Error("not found"), { code: "ENOTFOUND" });
    return [{ address, family: 4 }];
  },
}));

let receiver: Receiver;
let proxy: Server;
let port: string;
let asked: object[];
/** Of the answer to CONNECT. Null gives none. */
let status: number | null;
beforeEach(async () => {
  receiver = await startReceiver();
  [port, asked, status] = [new URL(receiver.url).port, [], 200];
  proxy = createServer().on("connect", (request, socket) => {
    asked.push({ target: request.url, login: request.headers["proxy-authorization"] });
    socket.on("error", () => {});
    if (status === 200) {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
    } else if (status) socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  for (const name of ["http_proxy", "https_proxy"])
    vi.stubEnv(name, `http://me:p%40ss@127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "other.test");
});
afterEach(async () => {
  vi.unstubAllEnvs();
  proxy.close();
  await receiver[Symbol.asyncDispose]();
});

function send(origin: string, allowPrivate = true, timeoutMs?: number) {
  const envelope = { id: "1", message: testMessage("Hook", TEST_SITE, TEST_NOW), secret: null, now: TEST_NOW };
  return sendMessage("slack", { url: `${origin}:${port}/hook` }, envelope, { allowPrivate, timeoutMs });
}

test("a message goes through the proxy to the address that was checked, under its own Host", async () => {
  expect(await send("http://hooks.test")).toMatchObject({ ok: true });
  expect(asked).toEqual([{ target: `127.0.0.1:${port}`, login: `Basic ${btoa("me:p@ss")}` }]);
  expect(receiver.received).toMatchObject([{ path: "/hook", headers: { host: `hooks.test:${port}` } }]);
  expect(receiver.received[0].headers).not.toHaveProperty("proxy-authorization");
});

test.each([
  ["http://hooks.test", false, /private address/],
  ["https://hooks.test", false, /private address/],
  ["http://special.test", true, /special address/],
  ["https://special.test", true, /special address/],
  ["https://unknown.test", false, /not found/],
  ["http://unknown.test", true, /not found/],
])("the proxy is not asked for %s when private addresses are allowed: %s", async (origin, allowPrivate, why) => {
  expect(await send(origin, allowPrivate)).toMatchObject({ ok: false, result: expect.stringMatching(why) });
  expect(asked).toEqual([]);
});

test("where private addresses are allowed, the proxy resolves an https name. Its refusal is its own, and not final", async () => {
  status = 407;
  expect(await send("https://unknown.test")).toEqual({
    ok: false,
    result: "The proxy refused the connection (HTTP 407)",
  });
  expect(asked).toMatchObject([{ target: `unknown.test:${port}` }]);
});

test("a proxy that never answers is given up on", async () => {
  status = null;
  expect((await send("https://hooks.test", true, 200)).result).toMatch(/No answer within/);
});

test("a host in NO_PROXY is reached directly", async () => {
  vi.stubEnv("no_proxy", ".hooks.test");
  expect(await send("http://hooks.test")).toMatchObject({ ok: true });
  expect(asked).toEqual([]);
});

test.each([
  ["https://a.example.com", "", true],
  ["http://a.example.com", "", false],
  ["https://localhost", "", false],
  ["https://a.example.com", "*", false],
  ["https://a.example.com", "x.test, EXAMPLE.com", false],
  ["https://a.example.com", "*.example.com:443", false],
  ["https://a.example.com", "example.com:8443", true],
  ["https://notexample.com", "example.com", true],
  ["https://10.1.2.3", "fd00::/8,10.0.0.0/8", false],
  ["https://10.1.2.3", "2.3,10.2.0.0/16", true],
  ["https://[fd00::1]", "fd00::1", false],
])("with HTTPS_PROXY alone, %s and NO_PROXY=%s use it: %s", (url, NO_PROXY, used) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY })?.href).toBe(
    used ? "http://proxy.test:3128/" : undefined,
  );
});

test("a proxy of another kind is named without its password", () => {
  const read = () => proxyFor(new URL("https://example.com"), { HTTPS_PROXY: "socks5://me:hunter2@proxy.test" });
  expect(read).toThrow(/^HTTPS_PROXY must be an http or https URL(?!.*hunter2)/);
});
