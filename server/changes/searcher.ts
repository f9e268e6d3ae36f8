import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { Database } from "@/db/core/connect";
import type { Change } from "@/lib/changes/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { Project } from "@/lib/model/project";
import type { TimeFilter } from "@/lib/model/time-range";
import { PACKAGE_ROOT } from "../runtime/package-root";
import type { SafeError } from "../runtime/safe-error";

const PROGRAM = path.join(PACKAGE_ROOT, "dist", "search-thread.js");
/** A search that needs more ends its own thread, and not the process. */
const MOST_HEAP_MB = 512;
/** The thread keeps so little that each search would otherwise set off a full collection, a quarter of its time. */
const LEAST_HEAP_MB = 120;
/** Twice the default. What a search builds lives until it ends, and is copied by every collection before that. */
const YOUNG_HEAP_MB = 96;

/** A search, or a range to prepare for, whose answer has no changes. */
type SearchTask = { project: Project; now: Date } & ({ filters: TraceFilter[] } | { prepare: TimeFilter });

export type SearchRequest = SearchTask & { id: number };

export type SearchAnswer = { id: number } & ({ changes: Change[] } | { error: SafeError });

export interface Searcher extends Required<Pick<Database, "findFaults" | "prepareSearches">> {
  stop(): Promise<void>;
}

/** An error loses its code on the way between threads, and the API answers by that. */
function errorFrom({ type, code, message, stack = [] }: SafeError): Error {
  return Object.assign(new Error(message), { name: type, code, stack: [message, ...stack].join("\n    ") });
}

/** Hands searches for what changed to a thread, which starts with the first one, and again if it has died. */
export function createSearcher(databaseUrl: string, program: string = PROGRAM): Searcher {
  const asked = new Map<number, { resolve(changes: Change[]): void; reject(error: unknown): void }>();
  let thread: Worker | undefined;
  let lastId = 0;

  function start(): Worker {
    let failure: unknown = new Error("The search for what changed was stopped");
    // It holds for threads that start from now on. `resourceLimits` has no such setting.
    setFlagsFromString(`--initial-old-space-size=${LEAST_HEAP_MB}`);
    const started = new Worker(program, {
      workerData: databaseUrl,
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    started.on("message", (answer: SearchAnswer) => {
      if ("changes" in answer) asked.get(answer.id)?.resolve(answer.changes);
      else asked.get(answer.id)?.reject(errorFrom(answer.error));
      asked.delete(answer.id);
    });
    started.on("error", (error) => {
      failure = error;
    });
    started.on("exit", () => {
      thread = undefined;
      for (const { reject } of asked.values()) reject(failure);
      asked.clear();
    });
    return started;
  }

  function ask(task: SearchTask): Promise<Change[]> {
    return new Promise((resolve, reject) => {
      thread ??= start();
      const request: SearchRequest = { id: ++lastId, ...task };
      thread.postMessage(request);
      asked.set(request.id, { resolve, reject });
    });
  }

  return {
    findFaults: (project, now, filters) => ask({ project, now, filters }),
    prepareSearches: async (project, now, time) => {
      await ask({ project, now, prepare: time });
    },
    stop: async () => {
      await thread?.terminate();
    },
  };
}
