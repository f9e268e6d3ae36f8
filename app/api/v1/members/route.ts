import { z } from "zod";
import { listMembers } from "@/db/access/members";
import { memberJson, memberSchema } from "@/server/api/access-json";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  { summary: "List the project's members", role: "admin", response: z.object({ members: z.array(memberSchema) }) },
  async ({ scope: { db, project } }) => ({ members: (await listMembers(db, project.id)).map(memberJson) }),
);
