import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { alertMessage } from "@/lib/alerts/message";
import { TEST_NOW, TEST_SITE, testAlert } from "@/testing/alerts";
import { sendMessage } from ".";

/** A real SMTP server on loopback, and a way to send to it. */
async function startMailServer(options = {}) {
  const inbox = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === "pa55word" ? done(null, { user: username }) : done(new Error(`Wrong: ${password}`)),
    async onData(stream, { envelope }, done) {
      inbox.push({
        ...(await PostalMime.parse(Buffer.concat(await stream.toArray()))),
        envelope: envelope.rcptTo.map(({ address }) => address),
      });
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => new Promise((closed) => server.close(closed)));
  const config = {
    host: "127.0.0.1",
    port: server.server.address().port,
    security: "none",
    username: "lastword",
    password: "pa55word",
    from: "alerts@example.com",
    to: ["a@example.com", "b@example.com"],
  };
  const send = (changes = {}, alert = testAlert(), timeoutMs?: number) =>
    sendMessage(
      "email",
      { ...config, ...changes },
      { id: "delivery-1", message: alertMessage(alert, TEST_SITE, TEST_NOW), secret: null, now: TEST_NOW },
      { allowPrivate: true, timeoutMs },
    );
  return { inbox, send };
}

test("an email has the finding in its subject, and the links in both of its parts", async () => {
  const { inbox, send } = await startMailServer();
  expect(await send()).toEqual({ ok: true, result: "Accepted" });
  const [{ subject, text, html, envelope, messageId }] = inbox;
  expect(subject).toBe(
    "Firing: Cut-offs: Truncated 21.9% (219 of 1,000 calls), threshold 5%, usually 0.8%, since 14:00 UTC.",
  );
  expect([envelope, messageId]).toEqual([["a@example.com", "b@example.com"], "<delivery-1@example.com>"]);
  for (const { url } of alertMessage(testAlert(), TEST_SITE, TEST_NOW).links) {
    expect(text).toContain(url);
    expect(html).toContain(`href="${url.replaceAll("&", "&amp;")}"`);
  }
});

test("a name adds no header, recipient or HTML", async () => {
  const { inbox, send } = await startMailServer();
  const name = 'x\r\nBcc: c@example.com\r\n\r\n<img src="x"><a href="https://x.example">';
  await send({}, testAlert({ group: name, what_changed: name, filter: `${new URLSearchParams({ service: name })}` }));
  const [{ headers, html, envelope }] = inbox;
  expect(headers.map(({ key }) => key)).not.toContain("bcc");
  expect(envelope).toHaveLength(2);
  expect(html).not.toContain("<img");
  expect(html.match(/<a /g)).toHaveLength(3);
});

test("a wrong password is final and is not quoted, and a busy server is tried again", async () => {
  const { send } = await startMailServer({
    onMailFrom: (_, __, done) => done(Object.assign(new Error("Later"), { responseCode: 451 })),
  });
  expect(await send({ password: "wr0ng" })).toEqual({
    ok: false,
    final: true,
    result: "SMTP 535: The server refused the user name or password",
  });
  expect(await send()).toMatchObject({ ok: false, final: false, result: expect.stringContaining("SMTP 451") });
});

test.each([
  ["offers no STARTTLS", {}, "auto"],
  ["offers STARTTLS with a certificate that is not trusted", { disabledCommands: [] }, "starttls"],
  ["speaks TLS with a certificate that is not trusted", { secure: true }, "tls"],
])("nothing is sent to a server that %s", async (_, options, security) => {
  const { inbox, send } = await startMailServer(options);
  expect(await send({ security })).toMatchObject({ ok: false, result: expect.stringContaining("certificate") });
  expect(inbox).toEqual([]);
});

test("a server that never greets is given up on", async () => {
  const { send } = await startMailServer({ onConnect: () => {} });
  expect(await send({}, undefined, 300)).toEqual({ ok: false, result: "No answer within 0.3 seconds" });
});
