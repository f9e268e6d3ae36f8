import { setTimeout as sleep } from "node:timers/promises";
import { Counter, Registry } from "prom-client";
import { findDemoProject } from "@/db/projects/demo-project";
import { projectCreatedAt } from "@/db/projects/project-age";
import { listProjects } from "@/db/projects/projects";
import { RATED_OUTCOMES } from "@/lib/model/rates";
import type { CountUnit } from "@/lib/model/units";
import { isBadEnding, RUN_ENDINGS } from "@/lib/outcome/endings";
import type { Runtime } from "../runtime/runtime";
import { claimOutcomes, LAST_LABEL, totalKey } from "./claim-outcomes";
import { measured } from "./jobs";
import { LabelSets } from "./label-sets";

/** Prometheus gives a scrape 10 seconds. What is claimed after this shows in the next one. */
const WAIT_MS = 5000;

type ProjectCounters = Record<CountUnit, LabelSets> & { slug: string };

function toRegistry(projects: Iterable<ProjectCounters>, now: Date): Registry {
  const scrape = new Registry();
  const counter = (name: string, help: string, ...own: string[]): Counter =>
    new Counter({
      name: `lastword_${name}_total`,
      help,
      labelNames: ["project", "service", "environment", ...own],
      registers: [scrape],
    });
  const calls = counter("calls", "Model calls, weighted where sampled", LAST_LABEL.call);
  const outcomes = counter("call_outcomes", "Those of the calls that had an outcome", LAST_LABEL.call, "outcome");
  const runs = counter("runs", "Finished runs by ending, weighted where sampled", LAST_LABEL.run, "ending", "bad");
  for (const { slug: project, call, run } of projects) {
    for (const { values, totals } of call.show(now)) {
      const [service, environment, model] = values;
      const labels = { project, service, environment, model };
      calls.inc(labels, totals.get(totalKey("call")) ?? 0);
      for (const outcome of RATED_OUTCOMES)
        outcomes.inc({ ...labels, outcome }, totals.get(totalKey("call", outcome)) ?? 0);
    }
    for (const { values, totals } of run.show(now)) {
      const [service, environment, operation] = values;
      for (const ending of RUN_ENDINGS) {
        const labels = { project, service, environment, operation, ending, bad: String(isBadEnding(ending)) };
        runs.inc(labels, totals.get(totalKey("run", ending)) ?? 0);
      }
    }
  }
  return scrape;
}

/** This copy's counters of calls and runs. Call what it returns for each scrape. Without the database they stand still. */
export function outcomeMetrics(
  { db, log }: Pick<Runtime, "db" | "log">,
  waitMs = WAIT_MS,
): (now: Date) => Promise<Registry> {
  const byProject = new Map<number, ProjectCounters>();
  let isFirstScrape = true;
  let claiming: Promise<void> | undefined;

  async function claimAll(now: Date): Promise<void> {
    const [projects, demo] = await Promise.all([listProjects(db), findDemoProject(db)]);
    for (const id of byProject.keys()) if (!projects.some((project) => project.id === id)) byProject.delete(id);
    const failures: unknown[] = [];
    for (const project of projects) {
      const counters = byProject.get(project.id) ?? { slug: project.slug, call: new LabelSets(), run: new LabelSets() };
      byProject.set(project.id, counters);
      // The demo begins by making up a past that reaches to the present.
      const since = project.id === demo?.id ? await projectCreatedAt(db, project.id) : undefined;
      await claimOutcomes({ db, project, now }, counters, { since, isFirstScrape }).catch((error) =>
        failures.push(error),
      );
    }
    isFirstScrape = false;
    if (failures.length > 0) throw failures[0];
  }

  const task = measured({ name: "count outcomes", everyMs: 0, run: claimAll });
  return async (now) => {
    claiming ??= task
      .run(now, new AbortController().signal)
      .catch((err: unknown) => log.warn({ err }, "The counters of calls and runs could not be brought up to date"))
      .finally(() => {
        claiming = undefined;
      });
    await Promise.race([claiming, sleep(waitMs, undefined, { ref: false })]);
    return toRegistry(byProject.values(), now);
  };
}
