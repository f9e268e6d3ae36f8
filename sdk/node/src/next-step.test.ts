import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { WIRES } from "../../../server/drill/provider/wire";
import type { Ending } from "../../../server/drill/provider/wire/wire";
import { SAID } from "../../../testing/provider/content";
import { retryAfterMs } from "./errors";
import { nextStep } from "./next-step";

const chat = (message: object | null, finish_reason: string | null, more = {}) => ({
  choices: [{ message, finish_reason, ...more }],
});
const response = (status: string, ...output: object[]) => ({ object: "response", status, output });
const invoked = (body: unknown) => ({ $metadata: { httpStatusCode: 200 }, body });

// Providers' replies are in vectors.test.ts.
test.each([
  ["the result of InvokeModel", invoked(Buffer.from('{"generation":"Hi","stop_reason":"length"}')), "cut_off"],
  ["a result that is not JSON", invoked(Buffer.from("Hi")), "failed"],
  ["a thrown cut-off", new Error("Could not parse response content as the length limit was reached"), "cut_off"],
  ["nothing", undefined, "failed"],
  ["something else", { hello: "world" }, "failed"],
])("%s", (_, reply, action) => {
  expect(nextStep(reply).action).toBe(action);
});

test("a blank answer is empty however many tokens were billed, and a queued one is not", () => {
  expect(nextStep({ ...chat({ content: "" }, "stop"), usage: { completion_tokens: 300 } })).toEqual({
    action: "empty",
    outcome: { finish_normalized: "stop", finish_raw: "stop", empty_response: true },
  });
  expect(nextStep(response("queued")).outcome).toEqual({ finish_normalized: "unknown", finish_raw: "queued" });
});

test("a reply that was not awaited is not taken for an empty one", () => {
  const warn = vi.spyOn(process, "emitWarning").mockReturnValue();
  expect(nextStep(Promise.resolve(chat({ content: "Hi" }, "stop"))).action).toBe("failed");
  expect(nextStep({ textStream: [], finishReason: Promise.resolve("stop") }).action).toBe("failed");
  expect(nextStep(invoked(new ReadableStream())).action).toBe("failed");
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("Await the call"), "LastwordWarning");
  warn.mockRestore();
});

test("no reply makes it throw or warn, whatever is missing or wrong in it", () => {
  const warn = vi.spyOn(process, "emitWarning");
  const replies = Object.values(WIRES).flatMap((wire) =>
    Object.keys(wire.words).map((ending) => wire.reply(ending as Ending, "1", SAID)),
  );
  const damaged = fc.tuple(
    fc.constantFrom(...replies),
    fc.nat(30),
    fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }),
  );
  const survives = fc.property(damaged, ([reply, position, value]) => {
    let seen = 0;
    const sent = JSON.parse(JSON.stringify(reply), (_, original) => (seen++ === position ? value : original));
    expect(nextStep(sent).outcome.finish_normalized).toBeDefined();
  });
  fc.assert(survives, { seed: 6, numRuns: 1_000 });
  expect(warn).not.toHaveBeenCalled();
});

describe("the wait that a response asks for", () => {
  test.each([
    [{ "retry-after-ms": "1500.4", "retry-after": "9" }, 1500],
    [{ "retry-after": "0.25" }, 250],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
    [{ "retry-after": "soon" }, undefined],
    [{ "retry-after": "-1" }, undefined],
    [{}, undefined],
  ])("%o", (headers, wait) => {
    expect(retryAfterMs(headers)).toBe(wait);
    expect(retryAfterMs(new Headers(headers))).toBe(wait);
  });
});
