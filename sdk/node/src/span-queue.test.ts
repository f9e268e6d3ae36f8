import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { droppedSpans, reportLosses } from "./losses";
import { SpanQueue } from "./span-queue";
import { httpTransport } from "./transport";

afterEach(() => vi.useRealTimers());

const namesIn = (body) => body.toString("latin1").match(/span-\d+;/g) ?? [];

function queueOf(answer, maxBytes?) {
  const taken = [];
  const send = async (body) => {
    const delivery = answer();
    if (delivery.status === "taken") taken.push(...namesIn(body));
    return delivery;
  };
  const queue = new SpanQueue({ timeoutMs: 50, send }, maxBytes);
  onTestFinished(() => queue.dropAll("the test ended"));
  const tracer = new NodeTracerProvider({ spanProcessors: [queue] }).getTracer("test");
  const made = [];
  const end = (count) => {
    for (let left = count; left > 0; left--) tracer.startSpan(made[made.push(`span-${made.length};`) - 1]).end();
  };
  const before = droppedSpans();
  return { queue, taken, made, end, dropped: () => droppedSpans() - before };
}

const TAKEN = { status: "taken", rejectedSpans: 0 };
const AWAY = { status: "away", reason: "ECONNREFUSED" };

test("ten minutes of spans wait for Lastword, and then arrive once each and in order", async () => {
  vi.useFakeTimers();
  let answer = AWAY;
  const tries = vi.fn(() => answer);
  const { taken, made, end, dropped } = queueOf(tries);
  for (let second = 0; second < 600; second++) {
    end(20);
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(tries.mock.calls.length).toBeLessThan(130);
  answer = TAKEN;
  await vi.advanceTimersByTimeAsync(5000);
  expect(taken).toEqual(made);
  expect(dropped()).toBe(0);
  expect(vi.getTimerCount()).toBe(0);
});

test("a full queue keeps what it has, and counts and reports the rest", async () => {
  let answer = AWAY;
  const { queue, taken, made, end, dropped } = queueOf(() => answer, 100_000);
  const warnings = [];
  const listen = ({ message }) => warnings.push(message);
  process.on("warning", listen);
  onTestFinished(() => void process.off("warning", listen));
  end(5000);
  await queue.forceFlush();
  answer = TAKEN;
  await queue.forceFlush();
  expect(taken.length).toBeGreaterThan(0);
  expect(taken).toEqual(made.slice(0, taken.length));
  expect(dropped()).toBeGreaterThan(0);
  expect(taken.length + dropped()).toBe(5000);
  reportLosses();
  expect(warnings.at(-1)).toContain(`as the queue was full. That makes ${droppedSpans()} in this process.`);
});

test("refused and rejected spans are counted, and hold up no others", async () => {
  const answers = [{ status: "refused", reason: "HTTP 400" }, { status: "taken", rejectedSpans: 1 }, TAKEN];
  const { queue, taken, made, end, dropped } = queueOf(() => answers.shift());
  for (const count of [3, 2, 1]) {
    end(count);
    await queue.forceFlush();
  }
  expect(taken).toEqual(made.slice(3));
  expect(dropped()).toBe(4);
});

test("a shutdown counts what it could not send", async () => {
  const { queue, end, dropped } = queueOf(() => AWAY);
  end(7);
  await queue.shutdown();
  expect(dropped()).toBe(7);
});

test.each([
  [200, "taken"],
  ...[404, 408, 429, 502, 503, 504].map((code) => [code, "away"]),
  ...[302, 400, 401, 403, 413, 500].map((code) => [code, "refused"]),
  ["reset", "away"],
  ["half a reply", "away"],
])("an answer of %s means %s", async (code, status) => {
  const server = createServer(async (request, response) => {
    await buffer(request);
    if (code === "reset") response.destroy();
    else if (code === "half a reply") response.write("x", () => response.destroy());
    else response.writeHead(code).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const transport = httpTransport(`http://127.0.0.1:${server.address().port}/v1/traces`, {});
  expect(await transport.send(Buffer.from("spans"))).toMatchObject({ status });
});
