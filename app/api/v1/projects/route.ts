import { z } from "zod";
import { createProject, listProjectRows } from "@/db/projects/projects";
import { isSlug, SLUG_RULE } from "@/lib/model/project";
import { projectsOf } from "@/server/access/request-scope";
import { ApiProblem } from "@/server/api/problem";
import { projectFields, projectJson, projectSchema } from "@/server/api/project-json";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = serverRoute(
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
);

export const POST = serverRoute(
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
);
