import { syncIssues } from "@/db/counts/sync-issues";
import { pruneIssues } from "@/db/issues/store";
import { listProjects } from "@/db/projects/projects";
import { HOUR_MS } from "@/lib/base/time";
import type { Project } from "@/lib/model/project";
import type { Job } from "../jobs/scheduler";
import type { Runtime } from "../runtime/runtime";
import { announceIssues } from "./announce";
import { watchIssues } from "./watch";

export function issueJobs(runtime: Runtime): Job[] {
  const { db, settings } = runtime;
  const projects = (): Promise<Project[]> => listProjects(db);
  return [
    {
      name: "open issues",
      everyMs: 1000,
      share: 0.05,
      queues: ["entry_changes", "issue_changes"],
      run: () => syncIssues(db),
    },
    {
      name: "watch handled issues",
      everyMs: settings.alertIntervalSeconds * 1000,
      run: async (now) => watchIssues(db, await projects(), now),
    },
    {
      name: "announce issues",
      everyMs: settings.alertIntervalSeconds * 1000,
      run: (now) => announceIssues(runtime, now),
    },
    {
      name: "prune issues",
      everyMs: HOUR_MS,
      run: async (now) => {
        for (const project of await projects()) await pruneIssues({ db, project, now });
      },
    },
  ];
}
