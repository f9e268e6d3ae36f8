import { DEFAULT_PROJECT } from "@/lib/model/links";
import { type Project, SLUG_RULE } from "@/lib/model/project";
import { forwardedRefusal } from "../http/local-guard";
import type { Ingest } from "./ingest";
import { Refusal } from "./refusal";

/** Reads a request header, or gRPC metadata, by its lower-case name. */
export type HeaderReader = (name: string) => string | undefined;

/** The project that a request's spans go to. */
export async function targetProject(ingest: Ingest, header: HeaderReader): Promise<Project> {
  if (ingest.keys) return ingest.keys.project(header("authorization"));
  // gRPC passes no guard on its way here.
  const forwarded = forwardedRefusal(header);
  if (forwarded) throw new Refusal("unauthenticated", forwarded, "not_allowed");
  const project = await ingest.project(header("x-lastword-project")?.trim() || DEFAULT_PROJECT);
  if (!project) throw new Refusal("bad_request", `The x-lastword-project header must be ${SLUG_RULE}.`, "project_name");
  return project;
}
