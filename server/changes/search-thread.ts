// The program of the thread that searches for what changed. It has connections of its own, so that a search takes
// nothing from the thread that serves ingest and the pages.
import { parentPort, workerData } from "node:worker_threads";
import { connect } from "@/db/core/connect";
import { searchFaults } from "@/db/what-changed/search";
import { shareSearches } from "@/db/what-changed/shared-searches";
import { safeError } from "../runtime/safe-error";
import type { SearchAnswer, SearchRequest } from "./searcher";

const db = connect(workerData as string);
const search = shareSearches(searchFaults);

parentPort?.on("message", async ({ id, project, now, filters }: SearchRequest) => {
  const answer: SearchAnswer = await search({ db, project, now }, filters).then(
    (changes) => ({ id, changes }),
    (error: unknown) => ({ id, error: safeError(error) }),
  );
  parentPort?.postMessage(answer);
});
