import { setFlagsFromString } from "node:v8";
import { ensureDemoProject } from "@/db/projects/demo-project";
import { createAuth } from "../auth/auth";
import { refuseTeamDatabase, setupLink, warnOfExposure, watchForAccounts } from "../auth/start";
import { createSearcher } from "../changes/searcher";
import { startDemo } from "../demo/load-demo";
import { checkPortIsFree } from "../http/listen";
import { startHttp } from "../http/server";
import { startGrpc } from "../ingest/grpc";
import { backgroundJobs } from "../jobs";
import { startScheduler } from "../jobs/scheduler";
import { measured } from "../metrics/jobs";
import { adoptRetention } from "../projects/retention";
import { routeConsoleErrors } from "../runtime/log";
import { type Runtime, setRuntime } from "../runtime/runtime";
import type { Settings } from "../runtime/settings";
import { banner } from "./banner";
import { buildPagesIfStale } from "./build-pages";
import { stopSignal, untilAborted } from "./stop-signal";
import { withRuntime } from "./with-runtime";

export interface ServeOptions {
  demo?: boolean;
  /** Compile pages on demand and reload them on change. */
  dev?: boolean;
}

/** Runs the server until it is told to stop, then drains it. */
export async function serve(settings: Settings, options: ServeOptions): Promise<void> {
  // On a machine with much memory, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString("--heap-growing-percent=60");
  const stopping = stopSignal();
  await withRuntime(settings, (runtime) => run(runtime, options, stopping), "server");
}

async function run(
  runtime: Runtime,
  { demo = false, dev = false }: ServeOptions,
  stopping: AbortSignal,
): Promise<void> {
  await refuseTeamDatabase(runtime);
  await checkPortIsFree(runtime.settings.hosts, runtime.settings.port);
  if (!dev) {
    await buildPagesIfStale(stopping).catch((error: unknown) => {
      if (!stopping.aborted) throw error;
    });
    routeConsoleErrors(runtime.log);
  }
  if (stopping.aborted) return;
  // In development the pages search by themselves, so that an edit takes effect at once.
  const searcher = dev ? null : createSearcher(runtime.db.url);
  runtime.db.findFaults = searcher?.findFaults;
  runtime.db.prepareSearches = searcher?.prepareSearches;
  setRuntime(runtime.settings.mode === "team" ? { ...runtime, auth: await createAuth(runtime) } : runtime);
  warnOfExposure(runtime);
  // Only now, so that a start that is refused changes nothing.
  const retentionDays = await adoptRetention(runtime);
  const services = [await startHttp(runtime, dev), startScheduler(backgroundJobs(runtime).map(measured), runtime.log)];
  try {
    const { hosts, grpcPort } = runtime.settings;
    const grpc = grpcPort === null ? null : await startGrpc(runtime.ingest, hosts, grpcPort);
    if (grpc) services.push(grpc);
    const demoSlug = demo ? (await ensureDemoProject(runtime.db)).slug : null;
    const facts = { demoSlug, grpcPort: grpc?.port ?? null, setupLink: await setupLink(runtime), retentionDays };
    console.log(banner(runtime.settings, facts));
    if (demo)
      await startDemo(runtime).catch((err: unknown) => runtime.log.error({ err }, "The demo could not be filled"));
    await Promise.race([untilAborted(stopping), watchForAccounts(runtime, stopping)]);
  } finally {
    await Promise.all(services.map((service) => service.stop()));
    await searcher?.stop();
  }
}
