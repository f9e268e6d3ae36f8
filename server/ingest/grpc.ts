import { isIPv6 } from "node:net";
import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { encodeExportReply } from "@/lib/otlp/encode-reply";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import type { Signal } from "@/lib/otlp/parse-body";
import { timeIngestRequest } from "../metrics/ingest";
import type { Ingest } from "./ingest";
import type { IngestKeys } from "./keys";
import { REFUSALS, toRefusal } from "./refusal";
import { targetProject } from "./target";

const EXPORT_PATHS: Record<Signal, string> = {
  traces: "/opentelemetry.proto.collector.trace.v1.TraceService/Export",
  logs: "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
};

const DRAIN_MS = 10_000;

export interface GrpcListener {
  /** Null when the port could not be had. */
  port: number | null;
  stop(): Promise<void>;
}

type ExportCall = grpc.ServerUnaryCall<Buffer, Buffer>;

async function handleExport(ingest: Ingest, signal: Signal, { request, metadata }: ExportCall): Promise<Buffer> {
  const { admission } = ingest;
  admission.checkRoom();
  admission.hold(request.length);
  try {
    const project = await targetProject(ingest, (name) => metadata.get(name)[0]?.toString());
    const { rejected, message } = await admission.inTurn(() => ingest.accept(project, signal, "protobuf", request));
    return Buffer.from(encodeExportReply(signal, "protobuf", rejected, message));
  } finally {
    admission.release(request.length);
  }
}

/** Checks the key on the headers, so that a stranger's body is never read into memory. */
function refuseWithoutKey(keys: IngestKeys, log: Ingest["log"]): grpc.ServerInterceptor {
  return (_method, call) => {
    const answered = timeIngestRequest("grpc");
    const refuse = (error: unknown): void => {
      const { kind, message } = toRefusal(error, log);
      answered(kind);
      call.sendStatus({ code: REFUSALS[kind].grpc, details: message });
    };
    const listener: grpc.ServerListener = {
      onReceiveMetadata: (metadata, next) =>
        void keys.project(metadata.get("authorization")[0]?.toString()).then(() => next(metadata), refuse),
    };
    return new grpc.ServerInterceptingCall(call, { start: (next) => next(listener) });
  };
}

function createServer(ingest: Ingest): grpc.Server {
  const server = new grpc.Server({
    "grpc.max_receive_message_length": MAX_BODY_BYTES,
    "grpc.max_concurrent_streams": 16,
    interceptors: ingest.keys ? [refuseWithoutKey(ingest.keys, ingest.log)] : [],
  });
  const asBytes = (bytes: Buffer): Buffer => bytes;
  for (const signal of ["traces", "logs"] as const) {
    const handler: grpc.handleUnaryCall<Buffer, Buffer> = (call, answer) => {
      const answered = timeIngestRequest("grpc");
      handleExport(ingest, signal, call).then(
        (reply) => {
          answered("ok");
          answer(null, reply);
        },
        (error: unknown) => {
          const { kind, message } = toRefusal(error, ingest.log);
          answered(kind);
          answer({ code: REFUSALS[kind].grpc, details: message.toWellFormed() });
        },
      );
    };
    server.register(EXPORT_PATHS[signal], handler, asBytes, asBytes, "unary");
  }
  return server;
}

/** A port that cannot be had is only a warning: a Collector on the same machine often holds 4317. */
export async function startGrpc(ingest: Ingest, hosts: string[], port: number): Promise<GrpcListener> {
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const server = createServer(ingest);
  const bind = (host: string, wanted: number): Promise<number> =>
    promisify(server.bindAsync.bind(server))(
      `${isIPv6(host) ? `[${host}]` : host}:${wanted}`,
      grpc.ServerCredentials.createInsecure(),
    );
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
      const timer = setTimeout(() => server.forceShutdown(), DRAIN_MS);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(timer);
    },
  };
}
