import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { handleOtlpHttp } from "../ingest/http";
import { isMisdirected, isOtlpPath, signalAt } from "../ingest/otlp-request";
import { METRICS_PATH, metricsEndpoint } from "../metrics/endpoint";
import type { Runtime } from "../runtime/runtime";
import { clientAddressReader } from "./client-address";
import { type Listener, listen } from "./listen";
import { localRefusal } from "./local-guard";
import { isCostlyPage, pageRounds } from "./page-rounds";
import { startPages } from "./pages";
import { CLIENT_ADDRESS_HEADER, REQUEST_TARGET_HEADER } from "./request-facts";
import { isSdkPath, sendSdk } from "./sdk-download";
import { setSecurityHeaders } from "./security-headers";
import { sendProblem } from "./send-problem";
import { answerAsModel, isStandInPath } from "./stand-in-model";
import { teamRefusal } from "./team-guard";

/** Next answers 500 to a parameter that it cannot decode, and Postgres fails on a NUL. */
function isText(path: string): boolean {
  try {
    return !decodeURIComponent(path).includes("\0");
  } catch {
    return false;
  }
}

/** Pages, API and OTLP/HTTP on one port. OTLP is answered in front of Next, at a fraction of the cost. */
export async function startHttp({ settings, db, log, ingest }: Runtime, dev: boolean): Promise<Listener> {
  const pages = await startPages(settings.port, dev);
  const metrics = metricsEndpoint({ db, settings, log });
  const guard: typeof localRefusal = settings.mode === "local" ? localRefusal : teamRefusal;
  const inTurn = pageRounds(() => ingest.admission.idleMs());
  const addressOf = clientAddressReader(settings, log);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split("?")[0] ?? "";
    const refusal = guard(request, settings.publicUrl, isOtlpPath(path));
    if (refusal && signalAt(path)) ingest.noteRefusal("not_allowed");
    if (refusal) return sendProblem(response, 403, refusal);
    if (isOtlpPath(path) || isMisdirected(request)) return handleOtlpHttp(ingest, request, response);
    if (path === METRICS_PATH) return metrics(request, response);
    if (settings.mode === "local" && isStandInPath(path)) return answerAsModel(request, response);
    if (isSdkPath(path)) return sendSdk(path, request, response);
    if (!isText(path)) return sendProblem(response, 400, "The path holds a NUL, or a % escape that is not UTF-8.");
    request.headers[CLIENT_ADDRESS_HEADER] = addressOf(request);
    request.headers[REQUEST_TARGET_HEADER] = request.url;
    setSecurityHeaders(request, response, {
      https: settings.mode === "team" && settings.publicUrl.startsWith("https:"),
      dev,
    });
    if (dev || !isCostlyPage(path)) return pages.request(request, response);
    return inTurn(async () => {
      // The reader may have left while it waited.
      if (!request.socket.destroyed) await pages.request(request, response);
    });
  }

  function request(request: IncomingMessage, response: ServerResponse): void {
    route(request, response).catch((err: unknown) => {
      log.error({ err }, "A request failed");
      if (response.headersSent) response.destroy();
      else sendProblem(response, 500, "The request failed. The server's log has the cause.");
    });
  }

  function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (guard(request, settings.publicUrl)) socket.destroy();
    else pages.upgrade(request, socket, head);
  }

  // Only reloading uses a WebSocket. With no listener, Node answers an offer to upgrade (Java's h2c) as plain HTTP.
  const listener = await listen(settings.hosts, settings.port, {
    request,
    upgrade: dev ? upgrade : undefined,
    http2: () => ingest.noteRefusal("grpc_to_http"),
  });
  return {
    stop: async (): Promise<void> => {
      await listener.stop();
      await pages.stop();
    },
  };
}
