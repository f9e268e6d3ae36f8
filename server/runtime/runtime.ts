import type { Database } from "@/db/core/connect";
import type { Auth } from "../auth/auth";
import type { Ingest } from "../ingest/ingest";
import type { Logger } from "./log";
import type { Settings } from "./settings";

/** What a running server or command shares between its parts. */
export interface Runtime {
  settings: Settings;
  db: Database;
  log: Logger;
  ingest: Ingest;
  /** For a command beside a server on the embedded database: that one's public URL, whatever the command's settings say. */
  runningAt?: string;
  /** Only a server in team mode has it. */
  auth?: Auth;
}

// Next bundles its own copy of this module, so a module variable would not reach the pages.
const shared = globalThis as { lastwordRuntime?: Runtime };

export function setRuntime(runtime: Runtime): void {
  shared.lastwordRuntime = runtime;
}

export function getRuntime(): Runtime {
  if (!shared.lastwordRuntime) throw new Error("Lastword is not running: start it with `npm start` or `npm run dev`");
  return shared.lastwordRuntime;
}
