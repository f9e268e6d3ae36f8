import { z } from "zod";
import { findErasure, requestErasure } from "@/db/deletion/erasure";
import { countUserTraces, deleteUserTraces } from "@/db/deletion/user";
import { ApiProblem, invalidFields } from "../api/problem";
import { type Operation, projectOperation } from "./operation";

const user = z
  .string("Enter a user id.")
  .trim()
  .min(1, "Enter a user id.")
  .max(1000)
  .describe("As any span or resource of a trace gives it");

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

export const deletionOperations: Operation[] = [
  projectOperation(
    "GET /deletions",
    {
      summary: "Count the traces that deleting a user would remove",
      role: "admin",
      query: z.object({ user: user.refine((id) => !id.includes("\0"), "A user id has no NUL character.") }),
      response: z.object({ traces: z.int() }),
    },
    async ({ scope, query }) => ({ traces: await countUserTraces(scope, query.user) }),
  ),
  projectOperation(
    "POST /deletions",
    {
      summary: "Delete a user's traces. The id also leaves alerts, incidents and deliveries",
      role: "admin",
      body: z.strictObject({ user }),
      response: z.object({ traces: z.int().describe("How many were deleted") }),
    },
    async ({ scope, body }) => ({ traces: await deleteUserTraces(scope, body.user) }),
  ),
  projectOperation(
    "GET /erasure",
    { summary: "Get the progress of erasing stored content", role: "admin", response },
    async ({ scope: { db, project } }) => ({ erasure: await findErasure(db, project.id) }),
  ),
  projectOperation(
    "POST /erasure",
    {
      summary: "Erase stored content. Capture must be off. It runs in the background",
      role: "admin",
      body: z.strictObject({
        confirm: z
          .string("Give the project's slug.")
          .describe("The project's slug again, against a forgotten `project`"),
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
  ),
];
