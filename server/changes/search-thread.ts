// The program of the thread that searches for what changed. It has connections of its own, so that a search takes
// nothing from the thread that serves ingest and the pages.
import { parentPort, workerData } from "node:worker_threads";
import { connect } from "@/db/core/connect";
import { prepareSearches } from "@/db/what-changed/prepare";
import { searchFaults } from "@/db/what-changed/search";
import { shareSearches } from "@/db/what-changed/shared-searches";
import { safeError } from "../runtime/safe-error";
import type { SearchAnswer, SearchRequest } from "./searcher";

const db = connect(workerData as string);
const search = shareSearches(searchFaults);

parentPort?.on("message", async ({ id, project, now, ...task }: SearchRequest) => {
  const scope = { db, project, now };
  const found = "filters" in task ? search(scope, task.filters) : prepareSearches(scope, task.prepare).then(() => []);
  const answer: SearchAnswer = await found.then(
    (changes) => ({ id, changes }),
    (error: unknown) => ({ id, error: safeError(error) }),
  );
  parentPort?.postMessage(answer);
});
