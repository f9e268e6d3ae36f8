import { z } from "zod";
import { findProjectRow, type ProjectRow, updateProject } from "@/db/queries/projects";
import { ApiProblem } from "@/lib/server/api/problem";
import { projectFields, projectJson, projectSchema } from "@/lib/server/api/project-json";
import { apiRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

function reply(row: ProjectRow | null): z.infer<typeof projectSchema> {
  if (!row) throw new ApiProblem(404, "The project has been deleted.");
  return projectJson(row, getRuntime().settings.retentionDays);
}

export const GET = apiRoute(
  { summary: "Get the project's settings", role: "viewer", response: projectSchema },
  async ({ scope: { db, project } }) => reply(await findProjectRow(db, project.id)),
);

export const PATCH = apiRoute(
  {
    summary: "Change the project's settings. They hold for ingest from the next batch",
    role: "admin",
    body: z.strictObject(projectFields).partial(),
    response: projectSchema,
  },
  async ({ scope: { db, project }, body }) =>
    reply(
      await updateProject(db, project.id, {
        name: body.name,
        retentionDays: body.retention_days,
        captureContent: body.capture_content,
        keptAttributes: body.kept_attributes && [...new Set(body.kept_attributes)],
      }),
    ),
);
