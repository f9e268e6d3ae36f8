import { ensureDemoProject, findDemoProject } from "@/db/projects/demo-project";
import { projectCreatedAt } from "@/db/projects/project-age";
import { latestTraceTime } from "@/db/traces/activity";
import { DAY_MS, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import { exportRequest } from "@/lib/demo/export-request";
import { demoTraces, incidentStart } from "@/lib/demo/traffic";
import type { Project } from "@/lib/model/project";
import { addRecommendedRules } from "../alerts/rules";
import type { Job } from "../jobs/scheduler";
import type { Runtime } from "../runtime/runtime";

const HISTORY_MS = 2 * DAY_MS;
const BATCH_MS = 2 * HOUR_MS;
const TRICKLE_MS = 5000;

interface Feed {
  filling?: Promise<Project>;
  /** Where the trickle goes on from. Unset until the demo is started. */
  sentUntil?: Date;
}

// Next bundles its own copy of this module, and the button's route must reach the server's job.
const shared = globalThis as { lastwordDemo?: Feed };
shared.lastwordDemo ??= {};
const feed = shared.lastwordDemo;

/** Newest first, so that the list has its first page at once. Traces that are already stored change nothing. */
async function send({ db, ingest }: Runtime, project: Project, window: TimeWindow): Promise<void> {
  // The project's age survives a restart, and so the incident stays where it was.
  const incident = incidentStart(await projectCreatedAt(db, project.id));
  const oldest = Math.max(+window.from, +window.to - HISTORY_MS);
  for (let end = +window.to; end > oldest; end -= BATCH_MS) {
    const traces = demoTraces({ from: new Date(Math.max(oldest, end - BATCH_MS)), to: new Date(end) }, incident);
    if (traces.length > 0) await ingest.accept(project, "traces", "json", exportRequest(traces));
  }
}

/** The demo may be removed at any moment, which fails whatever was being written to it. That is no fault. */
async function unlessRemoved({ db }: Runtime, project: Project, writing: Promise<void>): Promise<void> {
  await writing.catch(async (error: unknown) => {
    if ((await findDemoProject(db))?.id === project.id) throw error;
  });
}

async function fill(runtime: Runtime, project: Project, now: Date): Promise<void> {
  const isNew = !(await latestTraceTime({ db: runtime.db, project, now }));
  // Stops an hour short of the retention, which ingest would report as rejected spans.
  const keptMs = project.retentionDays > 0 ? project.retentionDays * DAY_MS - HOUR_MS : HISTORY_MS;
  await send(runtime, project, { from: new Date(+now - keptMs), to: now });
  // Only at first: rules that were deleted since should stay deleted.
  if (isNew) await addRecommendedRules({ db: runtime.db, project, now }, []);
  feed.sentUntil = now;
}

async function ensureAndFill(runtime: Runtime, now: Date): Promise<Project> {
  const project = await ensureDemoProject(runtime.db);
  await unlessRemoved(runtime, project, fill(runtime, project, now));
  return project;
}

/** Fills the demo project through ingest and turns the trickle on. Starting it again adds only what is missing. */
export function startDemo(runtime: Runtime, now = new Date()): Promise<Project> {
  feed.filling ??= ensureAndFill(runtime, now).finally(() => {
    feed.filling = undefined;
  });
  return feed.filling;
}

export function demoJob(runtime: Runtime): Job {
  async function run(now: Date): Promise<void> {
    const from = feed.sentUntil;
    if (!from) return;
    const project = await findDemoProject(runtime.db);
    if (project) await unlessRemoved(runtime, project, send(runtime, project, { from, to: now }));
    // Deleting the project ends the trickle.
    feed.sentUntil = project ? now : undefined;
  }
  return { name: "demo", everyMs: TRICKLE_MS, run };
}
