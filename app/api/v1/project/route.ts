import { z } from "zod";
import { findErasure } from "@/db/deletion/erasure";
import { deleteProject } from "@/db/deletion/project";
import { findProjectRow, type ProjectRow, updateProject } from "@/db/projects/projects";
import { ApiProblem, invalidFields } from "@/server/api/problem";
import { projectFields, projectJson, projectSchema } from "@/server/api/project-json";
import { apiRoute } from "@/server/api/route";

function reply(row: ProjectRow | null): z.infer<typeof projectSchema> {
  if (!row) throw new ApiProblem(404, "The project has been deleted.");
  return projectJson(row);
}

export const GET = apiRoute(
  { summary: "Get the project's settings", role: "viewer", response: projectSchema },
  async ({ scope: { db, project } }) => reply(await findProjectRow(db, project.id)),
);

export const PATCH = apiRoute(
  {
    summary: "Change the project's settings",
    role: "admin",
    body: z.strictObject(projectFields).partial(),
    response: projectSchema,
  },
  async ({ scope: { db, project }, body }) => {
    if (body.capture_content && (await findErasure(db, project.id))?.finished_at === null) {
      throw new ApiProblem(409, "Stored content is being erased. Turn capture on once that has finished.");
    }
    return reply(
      await updateProject(db, project.id, {
        name: body.name,
        retentionDays: body.retention_days,
        captureContent: body.capture_content,
        keptAttributes: body.kept_attributes && [...new Set(body.kept_attributes)],
      }),
    );
  },
);

export const DELETE = apiRoute(
  {
    summary: "Delete the project with all its data",
    role: "admin",
    query: z.object({
      confirm: z.string("Give the project's slug.").describe("The project's slug again, against a forgotten `project`"),
    }),
    response: z.object({ deleted: z.literal(true) }),
  },
  async ({ scope: { db, project }, query: { confirm } }) => {
    if (confirm !== project.slug) {
      throw invalidFields([{ field: "confirm", message: `This is not the project's slug, ${project.slug}.` }]);
    }
    await deleteProject(db, project);
    return { deleted: true as const };
  },
);
