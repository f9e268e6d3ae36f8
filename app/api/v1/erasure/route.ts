import { z } from "zod";
import { findErasure, requestErasure } from "@/db/deletion/erasure";
import { ApiProblem, invalidFields } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";

const response = z.object({
  erasure: z
    .object({
      requested_at: z.iso.datetime(),
      finished_at: z.iso.datetime().nullable().describe("Null while it is under way"),
      traces_done: z.int(),
      traces_total: z.int(),
    })
    .nullable()
    .describe("The latest one. Null if none was ever asked for"),
});

export const GET = apiRoute(
  { summary: "Get the progress of erasing stored content", role: "admin", response },
  async ({ scope: { db, project } }) => ({ erasure: await findErasure(db, project.id) }),
);

export const POST = apiRoute(
  {
    summary: "Erase stored content. Capture must be off. It runs in the background",
    role: "admin",
    body: z.strictObject({
      confirm: z.string("Give the project's slug.").describe("The project's slug again, against a forgotten `project`"),
    }),
    response,
    status: 202,
  },
  async ({ scope: { db, project, now }, body: { confirm } }) => {
    if (confirm !== project.slug) {
      throw invalidFields([{ field: "confirm", message: `This is not the project's slug, ${project.slug}.` }]);
    }
    if (!(await requestErasure(db, project.id, now))) {
      throw new ApiProblem(409, "Content is still being captured. Turn capture off first.");
    }
    return { erasure: await findErasure(db, project.id) };
  },
);
