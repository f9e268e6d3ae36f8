import { once } from "node:events";
import {
  constants,
  createServer,
  type Http2Server,
  type IncomingHttpHeaders,
  type ServerHttp2Session,
  type ServerHttp2Stream,
} from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import type { Project } from "@/lib/model/project";
import { encodeExportReply } from "@/lib/otlp/encode-reply";
import type { Signal } from "@/lib/otlp/types";
import { timeIngestRequest } from "../metrics/ingest";
import { messageOf, sendFailure, sendReply } from "./grpc-call";
import type { Ingest } from "./ingest";
import { notTracesOrLogs, REFUSALS, toRefusal } from "./refusal";
import { targetProject } from "./target";

const SIGNALS = new Map<string | undefined, Signal>([
  ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", "traces"],
  ["/opentelemetry.proto.collector.logs.v1.LogsService/Export", "logs"],
]);

const DRAIN_MS = 10_000;
/** As long as Node gives a request over HTTP/1. */
const MAX_CALL_MS = 300_000;
const MAX_STREAMS = 16;
/** What a call may send before it is read. HTTP/2's default would take a round trip for every 64 KiB. */
const WINDOW_BYTES = 256 * 1024;
/** The connection did not open as HTTP/2 does. Node has no constant for it. */
const NGHTTP2_ERR_BAD_CLIENT_MAGIC = -903;

export interface GrpcListener {
  /** Null when the port could not be had. */
  port: number | null;
  stop(): Promise<void>;
}

async function handleCall(ingest: Ingest, stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
  const timer = setTimeout(() => stream.close(constants.NGHTTP2_CANCEL), MAX_CALL_MS).unref();
  // A broken stream is noticed by whoever reads it.
  stream.on("error", () => {}).once("close", () => clearTimeout(timer));
  if (!headers["content-type"]?.startsWith("application/grpc"))
    return stream.respond({ ":status": REFUSALS.unsupported.http }, { endStream: true });
  const signal = SIGNALS.get(headers[":path"]);
  const answered = timeIngestRequest("grpc");
  let project: Project | undefined;
  try {
    if (!signal) throw notTracesOrLogs();
    ingest.admission.checkRoom();
    project = await targetProject(ingest, (name) => headers[name]?.toString());
    const { rejected, message } = await ingest.receive(project, signal, "protobuf", messageOf(stream, headers, signal));
    answered("ok");
    sendReply(stream, encodeExportReply(signal, "protobuf", rejected, message));
  } catch (error) {
    const { kind, message, reason } = toRefusal(error, ingest.log);
    if (reason) ingest.noteRefusal(reason, project);
    if (signal) answered(kind);
    sendFailure(stream, REFUSALS[kind].grpc, message);
  }
}

/** A port that cannot be had is only a warning: a Collector on the same machine often holds 4317. */
export async function startGrpc(ingest: Ingest, hosts: string[], port: number): Promise<GrpcListener> {
  const servers: Http2Server[] = [];
  const sessions = new Set<ServerHttp2Session>();
  const sockets = new Set<Socket>();

  async function bind(host: string, wanted: number): Promise<number> {
    const server = createServer({ settings: { maxConcurrentStreams: MAX_STREAMS, initialWindowSize: WINDOW_BYTES } });
    server.on("connection", (socket: Socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
    server.on("session", (session) => {
      sessions.add(session.once("close", () => sessions.delete(session)));
      session.setLocalWindowSize(MAX_STREAMS * WINDOW_BYTES);
    });
    server.on("sessionError", ({ errno }: NodeJS.ErrnoException) => {
      if (errno === NGHTTP2_ERR_BAD_CLIENT_MAGIC) ingest.noteRefusal("http_to_grpc");
    });
    server.on("stream", (stream: ServerHttp2Stream, headers) => {
      handleCall(ingest, stream, headers).catch((err: unknown) => {
        ingest.log.error({ err }, "A gRPC call could not be answered");
        stream.destroy();
      });
    });
    await once(server.listen(wanted, host), "listening");
    servers.push(server);
    return (server.address() as AddressInfo).port;
  }

  const [first = "127.0.0.1", ...others] = hosts;
  let bound: number | null = null;
  try {
    bound = await bind(first, port);
    // The others are the same name's further addresses, such as ::1, which not every machine has.
    await Promise.allSettled(others.map((host) => bind(host, bound ?? port)));
  } catch {
    ingest.log.warn(
      `Port ${port} is busy or not allowed, so OTLP/gRPC is off. Set GRPC_PORT to another port, or to "off".`,
    );
  }
  return {
    port: bound,
    stop: async (): Promise<void> => {
      const closing = servers.map((server) => new Promise((closed) => server.close(closed)));
      for (const session of sessions) session.close();
      const timer = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, DRAIN_MS);
      await Promise.all(closing);
      clearTimeout(timer);
    },
  };
}
