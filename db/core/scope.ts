import type { Project } from "@/lib/model/project";
import type { Database } from "./connect";

/** Whose data a query reads, and as of when. No query runs without a project. */
export interface QueryScope {
  db: Database;
  project: Project;
  now: Date;
}
