import { z } from "zod";
import { findErasure } from "@/db/deletion/erasure";
import { deleteProject } from "@/db/deletion/project";
import { changeAttributes } from "@/db/projects/dimensions";
import { diskUse } from "@/db/projects/disk-use";
import { createProject, findProjectRow, listProjectRows, type ProjectRow, updateProject } from "@/db/projects/projects";
import { isSlug, SLUG_RULE } from "@/lib/model/project";
import { DISK_PARTS } from "@/lib/projects/disk-use";
import { projectsOf } from "../access/request-scope";
import { ApiProblem, invalidFields } from "../api/problem";
import { projectFields, projectJson, projectSchema } from "../api/project-json";
import { startDemo } from "../demo/load-demo";
import { beginCatchingUp } from "../ingest/reclassify-job";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation, serverOperation } from "./operation";

function reply(row: ProjectRow | null): z.infer<typeof projectSchema> {
  if (!row) throw new ApiProblem(404, "The project has been deleted.");
  return projectJson(row);
}

export const projectOperations: Operation[] = [
  serverOperation(
    "GET /projects",
    {
      summary: "List the projects that you may see",
      role: "signed_in",
      response: z.object({ projects: z.array(projectSchema) }),
    },
    async ({ caller }) => {
      const { db } = getRuntime();
      const ids = (await projectsOf(caller)).map(({ id }) => id);
      return { projects: (await listProjectRows(db, ids)).map((row) => projectJson(row)) };
    },
  ),
  serverOperation(
    "POST /projects",
    {
      summary: "Create a project",
      role: "server_admin",
      body: z.strictObject({
        slug: z.string().refine(isSlug, `A slug is ${SLUG_RULE}.`).describe(`${SLUG_RULE}. It cannot change`),
        name: projectFields.name.optional().describe("The slug unless given"),
      }),
      response: projectSchema,
      status: 201,
    },
    async ({ body: { slug, name = slug } }) => {
      const { db } = getRuntime();
      const row = await createProject(db, { slug, name });
      const message = `There is already a project with the slug ${slug}.`;
      if (!row) throw new ApiProblem(409, message, [{ field: "slug", message }]);
      return projectJson(row);
    },
  ),
  projectOperation(
    "GET /project",
    { summary: "Get the project's settings", role: "viewer", response: projectSchema },
    async ({ scope: { db, project } }) => reply(await findProjectRow(db, project.id)),
  ),
  projectOperation(
    "PATCH /project",
    {
      summary: "Change the project's settings",
      role: "admin",
      body: z.strictObject(projectFields).partial(),
      response: projectSchema,
    },
    async ({ scope: { db, project, now }, body }) => {
      if (body.capture_content && (await findErasure(db, project.id))?.finished_at === null) {
        throw new ApiProblem(409, "Stored content is being erased. Turn capture on once that has finished.");
      }
      const [keptAttributes, dimensions] = [body.kept_attributes, body.dimensions].map(
        (keys) => keys && [...new Set(keys)],
      );
      if (keptAttributes || dimensions) {
        const { notKept } = await changeAttributes(db, project.id, { keptAttributes, dimensions }, now);
        const message = `"${notKept}" is not a kept attribute. Add it to kept_attributes first.`;
        if (notKept !== undefined) throw invalidFields([{ field: "dimensions", message }]);
        if (dimensions?.length) await beginCatchingUp(db, project.id);
      }
      return reply(
        await updateProject(db, project.id, {
          name: body.name,
          linkTemplates: body.link_templates,
          retentionDays: body.retention_days,
          captureContent: body.capture_content,
        }),
      );
    },
  ),
  projectOperation(
    "DELETE /project",
    {
      summary: "Delete the project with all its data",
      role: "admin",
      query: z.object({
        confirm: z
          .string("Give the project's slug.")
          .describe("The project's slug again, against a forgotten `project`"),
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
  ),
  serverOperation(
    "POST /demo",
    {
      summary: "Fill the demo project with generated traffic, and keep a trickle coming",
      role: "server_admin",
      response: z.object({
        project: z.string().describe("The demo project's slug: demo, unless another project has that"),
      }),
    },
    async () => ({ project: (await startDemo(getRuntime())).slug }),
  ),
  serverOperation(
    "GET /disk-use",
    {
      summary: "Get the disk space that the data takes",
      role: "server_admin",
      response: z.object({
        bytes: z.int().describe("All tables with their indexes, without the write-ahead log"),
        parts: z.record(z.enum(DISK_PARTS), z.int()),
        projects: z.array(
          z.object({
            slug: z.string(),
            name: z.string(),
            traces: z.int(),
            estimated_bytes: z.int().describe("Its share, by number of traces"),
          }),
        ),
      }),
    },
    () => diskUse(getRuntime().db),
  ),
];
