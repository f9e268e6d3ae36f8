import type { Runtime } from "./runtime";
import type { Job } from "./scheduler";

/** Everything that a server does in the background. */
export function backgroundJobs(_runtime: Runtime): Job[] {
  return [];
}
