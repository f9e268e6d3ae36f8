import type { IncomingMessage, ServerResponse } from "node:http";
import type { Project } from "@/lib/model/project";
import { CONTENT_TYPES, encodeExportReply, encodeStatus } from "@/lib/otlp/encode-reply";
import { checkBodySize } from "@/lib/otlp/errors";
import { answerEarly } from "../http/answer-early";
import { timeIngestRequest } from "../metrics/ingest";
import type { Ingest } from "./ingest";
import { bodyOf, encodingOf, isMisdirected, signalAt } from "./otlp-request";
import { notTracesOrLogs, REFUSALS, RETRY_AFTER_SECONDS, Refusal, toRefusal } from "./refusal";
import { targetProject } from "./target";

function wrongPath(): Refusal {
  return new Refusal("not_found", "Send spans to /v1/traces, and log records to /v1/logs.", "path");
}

export async function handleOtlpHttp(
  ingest: Ingest,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const signal = signalAt(request.url?.split("?")[0] ?? "");
  const encoding = encodingOf(request);
  const type = CONTENT_TYPES[encoding ?? "json"];
  const answered = timeIngestRequest("http");
  let project: Project | undefined;
  try {
    if (!signal) throw isMisdirected(request) ? wrongPath() : notTracesOrLogs();
    if (request.method !== "POST") throw new Refusal("wrong_method", "Send OTLP with POST.");
    ingest.admission.checkRoom();
    project = await targetProject(ingest, (name) => request.headers[name]?.toString());
    if (!encoding)
      throw new Refusal(
        "unsupported",
        `Content-Type must be ${CONTENT_TYPES.protobuf} or ${CONTENT_TYPES.json}.`,
        "content_type",
      );
    if (request.destroyed) return;
    checkBodySize(signal, Number(request.headers["content-length"]));
    const { rejected, message } = await ingest.receive(project, signal, encoding, bodyOf(request));
    answered("ok");
    if (message && rejected === 0) ingest.noteRefusal("no_records", project);
    const reply = encodeExportReply(signal, encoding, rejected, message);
    response.writeHead(200, { "content-type": type, "content-length": reply.length }).end(reply);
  } catch (error) {
    const { kind, message, reason } = toRefusal(error, ingest.log);
    if (reason) ingest.noteRefusal(reason, project);
    // Many exporters send metrics unasked, and no span is lost by refusing those.
    if (signal) answered(kind);
    if (kind === "unavailable") response.setHeader("retry-after", RETRY_AFTER_SECONDS);
    if (kind === "unauthenticated") response.setHeader("www-authenticate", "Bearer");
    if (kind === "wrong_method") response.setHeader("allow", "POST");
    answerEarly(response, REFUSALS[kind].http, type, encodeStatus(encoding ?? "json", REFUSALS[kind].grpc, message));
  }
}
