import { expect } from "@playwright/test";
import { exporterSettings, KEY_PLACEHOLDER } from "@/lib/setup/snippets";
import { docBlocks, isExporterSettings } from "@/testing/doc-blocks";
import { ROOT } from "./support/command";
import { shell } from "./support/shell";
import { Client, createAdmin, startTeam, test } from "./support/team";

const APP = `const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-proto");
  const { NodeTracerProvider, SimpleSpanProcessor } = require("@opentelemetry/sdk-trace-node");
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
  const span = provider.getTracer("app").startSpan("request");
  span.end();
  console.log(span.spanContext().traceId);`;

const FIRST_PAGE = { endpoint: "http://localhost:4318", project: "default" };
const SETTINGS = [
  exporterSettings(FIRST_PAGE),
  exporterSettings({ ...FIRST_PAGE, ingestKey: KEY_PLACEHOLDER }),
  ...docBlocks()
    .filter(isExporterSettings)
    .map(({ code }) => code),
];

const hasKey = (settings: string) => settings.includes("Bearer");

/** Only the server's address and the key are filled in. */
async function expectSpanArrives(settings: string, reader: Client, key = "") {
  const filled = settings.replace(/https?:\/\/[\w.:]+/, reader.url).replace(/lwk_\S*|YOUR_INGEST_KEY/, key);
  const traceId = await shell(`${filled}\nnode --input-type=commonjs -e "$APP"`, ROOT, { APP });
  expect(await reader.status("GET", `/api/v1/traces/${traceId.trim()}`), settings).toBe(200);
}

test("the exporter settings of the first page and the docs work in local mode", async ({ lastword }) => {
  const reader = new Client((await lastword.start()).url);
  for (const settings of SETTINGS.filter((one) => !hasKey(one))) await expectSpanArrives(settings, reader);
});

test("those with a key work in team mode, which has no stand-in", async ({ lastword }) => {
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  const { secret } = await admin.json("POST", "/api/v1/ingest-keys", { name: "Exporter" });
  for (const settings of SETTINGS.filter(hasKey)) await expectSpanArrives(settings, admin, secret);
  expect(await team.stranger.status("POST", "/stand-in/v1/chat/completions", {})).toBe(404);
});
