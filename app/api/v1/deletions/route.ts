import { z } from "zod";
import { countUserTraces, deleteUserTraces } from "@/db/deletion/user";
import { apiRoute } from "@/server/api/route";

const user = z
  .string("Enter a user id.")
  .trim()
  .min(1, "Enter a user id.")
  .max(1000)
  .describe("As any span or resource of a trace gives it");

export const GET = apiRoute(
  {
    summary: "Count the traces that deleting a user would remove",
    role: "admin",
    query: z.object({ user: user.refine((id) => !id.includes("\0"), "A user id has no NUL character.") }),
    response: z.object({ traces: z.int() }),
  },
  async ({ scope, query }) => ({ traces: await countUserTraces(scope, query.user) }),
);

export const POST = apiRoute(
  {
    summary: "Delete a user's traces. The id also leaves alerts, incidents and deliveries",
    role: "admin",
    body: z.strictObject({ user }),
    response: z.object({ traces: z.int().describe("How many were deleted") }),
  },
  async ({ scope, body }) => ({ traces: await deleteUserTraces(scope, body.user) }),
);
