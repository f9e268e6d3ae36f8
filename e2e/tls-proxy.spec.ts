import { readFile } from "node:fs/promises";
import { credentials, Metadata } from "@grpc/grpc-js";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as HttpExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
  type SpanExporter,
} from "@opentelemetry/sdk-trace-node";
import { expect } from "@playwright/test";
import { freePort } from "@/db/embedded/free-port";
import { startReceiver } from "@/testing/receiver";
import { makeCertificate } from "./support/certificate";
import { startNginx } from "./support/nginx";
import { ADMIN_EMAIL, openWith, PASSWORD, signInOn, startTeam, TEAM_HOST, test, watchForFaults } from "./support/team";

// The browser cannot be given an authority of the test's own. The exporters do check the certificate.
test.use({ ignoreHTTPSErrors: true });

/** One batch of 10 cut-off calls and 3 MB, which is more than nginx takes by default. Gives the exporter's error. */
async function exportCalls(exporter: SpanExporter): Promise<string | undefined> {
  const memory = new InMemorySpanExporter();
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(memory)] });
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o",
    "gen_ai.response.finish_reasons": ["length"],
    padding: "x".repeat(300_000),
  };
  for (let n = 0; n < 10; n++) provider.getTracer("test").startSpan("chat", { attributes }).end();
  await provider.forceFlush();
  const { error } = await new Promise<{ error?: Error }>((done) => exporter.export(memory.getFinishedSpans(), done));
  await exporter.shutdown();
  return error?.message;
}

test("a team works through nginx as the production guide sets it up", async ({ lastword, page, context }) => {
  const ports = { tls: await freePort(), http: await freePort(), grpc: await freePort() };
  const certificate = makeCertificate(lastword.dataDir, "proxy", [`DNS:${TEAM_HOST}`, "DNS:localhost"]);
  const { publicUrl, setupLink, stranger, server } = await startTeam(lastword, {
    PORT: String(ports.http),
    GRPC_PORT: String(ports.grpc),
    PUBLIC_URL: `https://${TEAM_HOST}:${ports.tls}`,
    TRUSTED_PROXIES: "loopback",
    ALLOW_PRIVATE_CHANNELS: "true",
  });
  await using _nginx = await startNginx(lastword.dataDir, ports, certificate);
  await using receiver = await startReceiver();
  const faults = watchForFaults(page);
  page.on("request", (sent) => sent.url().includes(publicUrl) || faults.push(`Left the proxy: ${sent.url()}`));

  const key =
    await test.step("the first admin gets a secure session, and settings with the https address", async () => {
      expect((await (await page.goto(setupLink)).allHeaders())["strict-transport-security"]).toMatch(/max-age/);
      await page.getByLabel("Name").fill("Admin");
      await page.getByLabel("Email").fill(ADMIN_EMAIL);
      await page.getByLabel("Password").fill(PASSWORD);
      await page.getByRole("button", { name: "Create admin" }).click();
      await expect(page.getByRole("button", { name: "Account: Admin" })).toBeVisible();
      const session = (await context.cookies()).find(({ name }) => name.includes("session"));
      expect(session).toMatchObject({ secure: true, httpOnly: true });

      await page.goto(`${publicUrl}/settings/keys/`);
      const dialog = await openWith(page, "New ingest key");
      await dialog.getByLabel("Name").fill("Checkout");
      await dialog.getByRole("button", { name: "Create key" }).click();
      await expect(dialog.getByRole("figure", { name: "Exporter settings" })).toContainText(`ENDPOINT=${publicUrl}`);
      return dialog.getByRole("figure", { name: "Ingest key" }).locator("pre").innerText();
    });

  await test.step("large batches arrive over HTTP and gRPC, and none without a key", async () => {
    const url = `https://localhost:${ports.tls}`;
    for (const exporter of [
      (authorization: string) =>
        new HttpExporter({
          url: `${url}/v1/traces`,
          headers: { authorization },
          httpAgentOptions: { ca: certificate.cert },
        }),
      (authorization: string) =>
        new GrpcExporter({
          url,
          credentials: credentials.createSsl(certificate.cert),
          metadata: Metadata.fromHttp2Headers({ authorization }),
        }),
    ]) {
      expect(await exportCalls(exporter(`Bearer ${key}`))).toBeUndefined();
      expect(await exportCalls(exporter("Bearer lwk_wrong"))).toMatch(/Unauthorized|UNAUTHENTICATED/);
    }
  });

  await test.step("an alert's link leads through sign-in to its calls, which can be exported", async () => {
    const admin = await stranger.signIn(ADMIN_EMAIL);
    const channel = await admin.json("POST", "/api/v1/channels", { type: "webhook", name: "Pager", url: receiver.url });
    const rule = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.2, min_calls: 20, for_minutes: 0 };
    await admin.json("POST", "/api/v1/alert-rules", { ...rule, channel_ids: [channel.id] });
    await expect.poll(() => receiver.received.length).toBe(1);
    const { link } = receiver.received[0].json.data;

    await page.goto(publicUrl);
    await (await openWith(page, "Account: Admin", "menu")).getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page).toHaveURL(`${publicUrl}/sign-in`);
    await page.goto(link);
    await signInOn(page, ADMIN_EMAIL);
    await expect(page.getByRole("heading", { name: "20 calls in 20 traces" })).toBeVisible();
    await expect(page).toHaveURL(link);

    const download = page.waitForEvent("download");
    await (await openWith(page, "Export", "menu")).getByRole("menuitem", { name: "CSV" }).first().click();
    expect((await readFile(await (await download).path(), "utf8")).trim().split("\n")).toHaveLength(21);
  });
  expect(faults).toEqual([]);
  expect(server.output()).not.toContain("TRUSTED_PROXIES");
});
