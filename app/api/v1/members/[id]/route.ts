import { z } from "zod";
import { listMembers, setMemberRole } from "@/db/access/members";
import type { Role } from "@/lib/access/roles";
import { accessFields } from "@/server/api/access-fields";
import { memberJson, memberSchema } from "@/server/api/access-json";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute, type RouteInput } from "@/server/api/route";

async function change(input: RouteInput<unknown, unknown>, role: Role | null): Promise<z.infer<typeof memberSchema>> {
  const { db, project } = input.scope;
  const member = (await listMembers(db, project.id)).find(({ id }) => id === input.params.id);
  if (!member) throw new ApiProblem(404, "The project has no member with this id.");
  if (member.serverAdmin)
    throw new ApiProblem(409, `${member.email} is a server admin, and so an admin of every project.`);
  await setMemberRole(db, project.id, member.id, role);
  input.audit({ subject: member.email });
  return memberJson({ ...member, role: role ?? member.role });
}

export const PATCH = apiRoute(
  {
    summary: "Change a member's role",
    role: "admin",
    body: z.strictObject({ role: accessFields.role }),
    response: memberSchema,
  },
  (input) => change(input, input.body.role),
);

export const DELETE = apiRoute({ summary: "Remove a member", role: "admin", response: memberSchema }, (input) =>
  change(input, null),
);
