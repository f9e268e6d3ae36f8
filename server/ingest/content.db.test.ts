import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { Client, credentials, Metadata } from "@grpc/grpc-js";
import { afterAll, describe, expect, test } from "vitest";
import { foldCounts } from "@/db/counts/fold";
import { syncIssues } from "@/db/counts/sync-issues";
import { ATTRIBUTE_KEYS } from "@/db/ingest/packed-keys";
import { updateProject } from "@/db/projects/projects";
import { getTrace } from "@/db/traces/trace-detail";
import { messageType } from "@/lib/otlp/schema";
import { DIMENSION_KEYS } from "@/lib/spans/dimension-keys";
import { acceptJson, createTestIngest } from "@/testing/ingest";
import { otlpSpan } from "@/testing/read-spans";
import { rowsHolding } from "@/testing/search-tables";
import { event, MARKER, SAMPLE_CALLS } from "@/testing/sender-samples";
import { keyValues } from "@/testing/spans";
import { Importer } from "../import/importer";
import { startGrpc } from "./grpc";
import { handleOtlpHttp } from "./http";

const { db, ingest, logLines, newProject } = await createTestIngest();
const server = createServer((request, response) => handleOtlpHttp(ingest, request, response)).listen(0, "127.0.0.1");
await once(server, "listening");
const grpc = await startGrpc(ingest, ["127.0.0.1"], 0);
const client = new Client(`127.0.0.1:${grpc.port}`, credentials.createInsecure());
afterAll(async () => {
  client.close();
  await Promise.all([server.close(), grpc.stop()]);
});

const TEXT = `said ${MARKER} again`;
const nanos = (offsetMs = 0) => `${Date.now() - 60_000 + offsetMs}000000`;
const resource = { attributes: keyValues({ "service.name": "shop", "process.command_line": TEXT }) };
const THROWN = event("exception", { "exception.type": TEXT, "exception.message": TEXT, "exception.stacktrace": TEXT });
/** Text in the places meant for a code, and under keys that no sender uses. */
const STRAYS = { "app.note": TEXT, "app.word": MARKER, "error.type": TEXT, "lastword.finish_raw": TEXT };
const TOOL = {
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": "track",
  "gen_ai.tool.call.arguments": TEXT,
  "gen_ai.tool.call.result": TEXT,
};

let traces = 0;

/** A trace for each sender: its call, the same call failing, a failed tool, and log records for the call. */
function requests(encodeId) {
  const [resourceSpans, logRecords, traceIds] = [[], [], []];
  for (const [, sample] of SAMPLE_CALLS) {
    const traceId = String(++traces).padStart(32, "0");
    const ids = (index) => ({ traceId: encodeId(traceId), spanId: encodeId(String(index + 1).padStart(16, "0")) });
    const failure = { statusCode: 2, statusMessage: `400 ${TEXT}`, events: [THROWN, event(TEXT, { message: TEXT })] };
    const failed = { ...sample, ...failure, attributes: { ...sample.attributes, ...STRAYS } };
    const spans = [sample, failed, otlpSpan("tool", TOOL, failure)].map((span, index) => ({
      ...ids(index),
      name: span.name,
      startTimeUnixNano: nanos(index),
      endTimeUnixNano: nanos(900),
      status: { code: span.statusCode, message: span.statusMessage },
      attributes: keyValues(span.attributes),
      events: span.events.map(({ name, attributes }) => ({ name, attributes: keyValues(attributes) })),
    }));
    resourceSpans.push({ resource, scopeSpans: [{ scope: sample.scope, spans }] });
    const bodies = {
      "gen_ai.user.message": JSON.stringify({ content: TEXT }),
      "gen_ai.choice": JSON.stringify({ finish_reason: "length", message: { content: TEXT } }),
      "app.log": TEXT,
    };
    for (const [eventName, stringValue] of Object.entries(bodies)) {
      logRecords.push({ ...ids(0), eventName, timeUnixNano: nanos(), body: { stringValue } });
    }
    traceIds.push(traceId);
  }
  return { traces: { resourceSpans }, logs: { resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] }, traceIds };
}

const toProtobuf = (signal, request) => {
  const type = messageType(signal === "traces" ? "TraceRequest" : "LogsRequest");
  return Buffer.from(type.encode(type.fromObject(request)).finish());
};

function post({ slug }, signal, type, body) {
  const headers = { "content-type": `application/${type}`, "x-lastword-project": slug };
  return fetch(`http://127.0.0.1:${server.address().port}/v1/${signal}`, { method: "POST", headers, body });
}

function exportOverGrpc({ slug }, signal, body) {
  const service = signal === "traces" ? "trace.v1.TraceService" : "logs.v1.LogsService";
  const metadata = new Metadata();
  metadata.set("x-lastword-project", slug);
  const path = `/opentelemetry.proto.collector.${service}/Export`;
  return promisify(client.makeUnaryRequest.bind(client))(path, Buffer.from, Buffer.from, body, metadata);
}

function importBody(project, _, body) {
  const onProblem = ({ place, problem }) => logLines.push(`${place} ${problem}`);
  return new Importer({ db, ingest }, project.slug, { isArchive: false }).read(Readable.from([gzipSync(body)]), {
    onProblem,
  });
}

const JSON_FORM = { encodeId: (id) => id, encode: (_, request) => Buffer.from(JSON.stringify(request)) };
const PROTOBUF_FORM = { encodeId: (id) => Buffer.from(id, "hex"), encode: toProtobuf };
const WAYS_IN = [
  ["HTTP with JSON", JSON_FORM, (project, signal, body) => post(project, signal, "json", body)],
  ["HTTP with protobuf", PROTOBUF_FORM, (project, signal, body) => post(project, signal, "x-protobuf", body)],
  ["gRPC", PROTOBUF_FORM, exportOverGrpc],
  ["import", JSON_FORM, importBody],
];

const rowsWithMarker = () => rowsHolding(db, MARKER);

async function sendAll(scope, { encodeId, encode }, send) {
  const { traceIds, ...bodies } = requests(encodeId);
  for (const signal of ["logs", "traces"]) {
    const body = encode(signal, bodies[signal]);
    await send(scope.project, signal, body);
    // The error for a broken body must not quote it to the log either.
    await send(scope.project, signal, body.subarray(0, body.indexOf(MARKER) + MARKER.length)).catch(() => {});
  }
  await foldCounts(db, new Date());
  return Promise.all(traceIds.map((traceId) => getTrace(scope, traceId)));
}

describe("with capture off", () => {
  test.each(WAYS_IN)("no sender's content reaches a table or the log through %s", async (_, form, send) => {
    const scope = await newProject();
    const stored = await sendAll(scope, form, send);
    // The samples are one call, so some are also noted as echoes.
    const [{ logs }] = await db.reader`
      select count(*)::int as logs from span_logs where project_id = ${scope.project.id} and not facts::jsonb ?| '{countedIn,twin}'`;
    expect(logs).toBe(2 * SAMPLE_CALLS.length);
    expect(stored.map(({ spans }) => [spans.length, spans[0].sender])).toEqual(SAMPLE_CALLS.map(([key]) => [3, key]));
    expect(await rowsWithMarker()).toEqual({});
    expect(JSON.stringify([stored, logLines])).not.toContain(MARKER);
  });
});

describe("with capture off and text in every field", () => {
  const PIN = 7_391_046_285;
  const keysOfSamples = SAMPLE_CALLS.flatMap(([, sample]) => Object.keys(sample.attributes));
  const keys = [
    ...ATTRIBUTE_KEYS,
    ...Object.values(DIMENSION_KEYS).flat(),
    ...keysOfSamples,
    "http.route",
    "tool.name",
  ];

  test.each([
    `Why does ${MARKER} have a rash?`,
    `GET /search?q=${MARKER}`,
    `SELECT * FROM patients WHERE name = '${MARKER}'`,
    `患者${MARKER}昨天确诊二型糖尿病需要治疗`,
    `Research recent lawsuits against ${MARKER} today.task`,
  ])("%s reaches no table and no log", async (text) => {
    const scope = await newProject();
    const everywhere = {
      ...Object.fromEntries(keys.map((key) => [key, text])),
      [text]: 1,
      "db.query.parameter.0": PIN,
    };
    const attributes = keyValues(everywhere);
    const { "gen_ai.operation.name": _, ...unnamed } = everywhere;
    const kinds = ["chat", "execute_tool", "invoke_agent", "embeddings"].map((kind) => ({
      "gen_ai.operation.name": kind,
    }));
    const sketches = [
      ...[{}, ...kinds].map((own) => ({ scope: { name: text }, own })),
      ...SAMPLE_CALLS.flatMap(([, { scope, attributes }]) => [
        { scope, own: attributes },
        { scope, own: kinds[0] },
      ]),
    ];
    const ids = sketches.map(() => ({ traceId: String(++traces).padStart(32, "0"), spanId: "1".repeat(16) }));
    const scopeSpans = sketches.map(({ scope, own }, index) => ({
      scope: { name: scope.name, version: text, attributes },
      schemaUrl: text,
      spans: [
        {
          ...ids[index],
          name: text,
          traceState: text,
          startTimeUnixNano: nanos(),
          endTimeUnixNano: nanos(900),
          status: { code: 2, message: text },
          attributes: keyValues({ ...unnamed, ...own }),
          events: [text, "exception", "gen_ai.choice"].map((name) => ({ name, attributes })),
          links: [{ ...ids[0], traceState: text, attributes }],
        },
      ],
    }));
    const choice = {
      finish_reason: text,
      message: { tool_calls: [{ id: text, function: { name: text, arguments: text } }] },
    };
    const logRecords = [text, `gen_ai.${text}`, "gen_ai.choice", "gen_ai.client.inference.operation.details"].map(
      (eventName) => ({
        ...ids[1],
        eventName,
        severityText: text,
        attributes,
        body: { stringValue: JSON.stringify(choice) },
      }),
    );
    const source = { resource: { attributes }, schemaUrl: text };
    const sent = await acceptJson(ingest, scope.project, "traces", { resourceSpans: [{ ...source, scopeSpans }] });
    const logged = await acceptJson(ingest, scope.project, "logs", {
      resourceLogs: [{ ...source, scopeLogs: [{ scope: scopeSpans[0].scope, logRecords }] }],
    });
    await scope.fold();
    await syncIssues(db);

    expect([sent.stored, logged.stored > 0]).toEqual([sketches.length, true]);
    expect(await rowsWithMarker()).toEqual({});
    expect(await rowsHolding(db, String(PIN))).toEqual({});
    expect(logLines.join()).not.toContain(MARKER);
  });
});

describe("with capture on", () => {
  test.each(WAYS_IN)(
    "the same search finds what came through %s, in spans and log records only",
    async (_, form, send) => {
      const scope = await newProject();
      await updateProject(db, scope.project.id, { captureContent: true });
      const { spans = 0, span_logs = 0 } = await rowsWithMarker();
      await sendAll(scope, form, send);
      const senders = SAMPLE_CALLS.length;
      expect(await rowsWithMarker()).toEqual({ spans: spans + 3 * senders, span_logs: span_logs + 2 * senders });
      expect(logLines.join()).not.toContain(MARKER);
    },
  );
});
