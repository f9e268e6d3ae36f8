import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { askUntilDecided, type Question } from "./ask";

type Answer = (response: ServerResponse) => void;

const HOUR = 3_600_000;
const text =
  (status: number, body: string, headers = {}): Answer =>
  (response) =>
    void response.writeHead(status, headers).end(body);
const verdict = (word: string): Answer => text(200, JSON.stringify({ verdict: word, sentence: `It is ${word}.` }));
const hangUp: Answer = (response) => void response.destroy();
const silence: Answer = () => {};

/** A server that gives these answers in turn, and then repeats the last. */
async function serve(...answers: Answer[]) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    (answers[requests.length - 1] ?? answers.at(-1))?.(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1/compare`);
  const reasons: string[] = [];
  const ask = (waitMs: number, question: Partial<Question> = {}) =>
    askUntilDecided(
      { url, signal: new AbortController().signal, ...question },
      { waitMs, pauseMs: 1, onWaiting: (reason) => reasons.push(reason) },
    );
  return { ask, requests, reasons };
}

test("a wait rides out a restart, a 503 and a 429, and ends with the first decision", async () => {
  const away = text(503, JSON.stringify({ detail: "The database is not available." }));
  const { ask, requests, reasons } = await serve(verdict("wait"), hangUp, away, text(429, ""), verdict("fail"));
  expect(await ask(HOUR, { token: "lwt_secret" })).toMatchObject({ verdict: "fail" });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(5).fill("Bearer lwt_secret"));
  expect(reasons.join("\n")).toMatch(/^It is wait.\nCould not reach .*\n.*503: The database .*\n.*429\.$/);
});

test("when the time is up, the last look stands", async () => {
  expect(await (await serve(verdict("wait"))).ask(20)).toMatchObject({ verdict: "wait" });
  await expect((await serve(text(502, "<html>"))).ask(20)).rejects.toThrow("answered 502.");
  await expect((await serve(silence)).ask(0, { timeoutMs: 20 })).rejects.toThrow("did not answer within");
});

test.each([
  ["a sign-in page", text(200, "<html>Sign in to pass</html>"), "without a verdict"],
  ["other JSON", text(200, '{"status": "pass"}'), "without a verdict"],
  ["a verdict that we do not know", verdict("maybe"), "without a verdict"],
  ["no body", text(204, ""), "answered 204 without a verdict"],
  ["a huge body", text(200, `${" ".repeat(5e6)}{"verdict": "pass", "sentence": ""}`), "without a verdict"],
  ["a redirect", text(302, "", { location: "/sign-in?state=secret" }), "redirects to /sign-in. "],
  ["a refusal", text(401, '{"detail": "Sign in."}'), "401: Sign in. Put an API token in LASTWORD_TOKEN."],
  ["an error that holds a verdict", text(404, '{"verdict": "pass", "sentence": ""}'), "answered 404."],
])("%s ends even a long wait at once", async (_, answer, message) => {
  const { ask, requests } = await serve(answer, verdict("pass"));
  await expect(ask(HOUR)).rejects.toThrow(message);
  expect(requests).toHaveLength(1);
});

test("an interruption ends a request that is under way", async () => {
  const stop = new AbortController();
  const { ask, reasons } = await serve(() => stop.abort());
  await expect(ask(HOUR, { signal: stop.signal })).rejects.toThrow();
  expect(reasons).toEqual([]);
});
