import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { SMTPServer } from "smtp-server";
import { makeCertificate } from "./support/certificate";
import { test } from "./support/command";
import { Client } from "./support/team";

// Node reads its authorities only as it starts, so these need the real command.
test("mail and its password travel only over TLS, to a server with a trusted certificate for its name", async ({
  lastword,
}) => {
  const { dataDir } = lastword;
  const [trusted, misnamed, unknown] = [
    makeCertificate(dataDir, "trusted", ["DNS:localhost", "IP:127.0.0.1"]),
    makeCertificate(dataDir, "misnamed", ["DNS:mail.example.com"]),
    makeCertificate(dataDir, "unknown", ["DNS:localhost", "IP:127.0.0.1"]),
  ];
  const authorities = path.join(dataDir, "authorities.pem");
  await writeFile(authorities, [trusted.cert, misnamed.cert]);
  const api = new Client((await lastword.start({ NODE_EXTRA_CA_CERTS: authorities })).url);

  /** Tests a channel against a mail server that would take a password in the clear, and gives what that one saw. */
  async function deliver({ cert, key, ...options }, settings = {}) {
    const saw: string[] = [];
    const how = ({ secure }) => (secure ? "over TLS" : "in the clear");
    const server = new SMTPServer({
      ...{ cert, key, allowInsecureAuth: true, disableReverseLookup: true, closeTimeout: 100, ...options },
      onAuth({ username, password }, session, done) {
        saw.push(`${username}:${password} ${how(session)}`);
        done(null, { user: username });
      },
      async onData(stream, session, done) {
        saw.push(`${/^Subject: (.*)/m.exec(await text(stream))?.[1]} ${how(session)}`);
        done();
      },
    }).on("error", () => {});
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { id } = await api.json("POST", "/api/v1/channels", {
      ...{ type: "email", name: "Mail", host: "localhost", port: server.server.address().port },
      ...{ username: "lastword", password: "pässword", from: "alerts@example.com", to: "a@example.com", ...settings },
    });
    const { ok, result } = await api.json("POST", `/api/v1/channels/${id}/test`);
    await new Promise((closed) => server.close(closed));
    return { ok, result, saw };
  }

  const delivered = { ok: true, saw: ["lastword:pässword over TLS", "Test from Lastword: Mail over TLS"] };
  expect(await deliver(trusted)).toMatchObject(delivered);
  expect(await deliver({ ...trusted, authMethods: ["LOGIN"] }, { host: "127.0.0.1" })).toMatchObject(delivered);
  expect(await deliver({ ...trusted, secure: true }, { security: "tls" })).toMatchObject(delivered);
  // Someone on the way can strike the offer from the greeting.
  expect(await deliver({ ...trusted, hideSTARTTLS: true })).toMatchObject(delivered);

  const refused = { ok: false, saw: [], result: expect.stringMatching(/TLS|certificate/) };
  expect(await deliver({ ...trusted, disabledCommands: ["STARTTLS"] })).toEqual(refused);
  expect(await deliver(trusted, { security: "tls" })).toEqual(refused);
  for (const certificate of [misnamed, unknown]) {
    expect(await deliver(certificate)).toEqual(refused);
    expect(await deliver(certificate, { host: "127.0.0.1" })).toEqual(refused);
    expect(await deliver({ ...certificate, secure: true }, { security: "tls" })).toEqual(refused);
  }
});
