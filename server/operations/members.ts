import { z } from "zod";
import { deleteInvitation, listInvitations } from "@/db/access/links";
import { listMembers, setMemberRole } from "@/db/access/members";
import type { Role } from "@/lib/access/roles";
import { accessFields, emptyReply } from "../api/access-fields";
import { invitationJson, invitationSchema, memberJson, memberSchema } from "../api/access-json";
import { ApiProblem, invalidFields } from "../api/problem";
import { signature } from "../auth/caller";
import { issueLink } from "../auth/links";
import { teamAuth } from "../auth/team-auth";
import { getRuntime } from "../runtime/runtime";
import { type Operation, type ProjectInput, projectOperation } from "./operation";

async function change(input: ProjectInput<"{id}">, role: Role | null): Promise<z.infer<typeof memberSchema>> {
  const { db, project } = input.scope;
  const member = (await listMembers(db, project.id)).find(({ id }) => id === input.params.id);
  if (!member) throw new ApiProblem(404, "The project has no member with this id.");
  if (member.serverAdmin)
    throw new ApiProblem(409, `${member.email} is a server admin, and so an admin of every project.`);
  await setMemberRole(db, project.id, member.id, role);
  input.audit({ subject: member.email });
  return memberJson({ ...member, role: role ?? member.role });
}

export const memberOperations: Operation[] = [
  projectOperation(
    "GET /members",
    { summary: "List the project's members", role: "admin", response: z.object({ members: z.array(memberSchema) }) },
    async ({ scope: { db, project } }) => ({ members: (await listMembers(db, project.id)).map(memberJson) }),
  ),
  projectOperation(
    "PATCH /members/{id}",
    {
      summary: "Change a member's role",
      role: "admin",
      body: z.strictObject({ role: accessFields.role }),
      response: memberSchema,
    },
    (input) => change(input, input.body.role),
  ),
  projectOperation(
    "DELETE /members/{id}",
    { summary: "Remove a member", role: "admin", response: memberSchema },
    (input) => change(input, null),
  ),
  projectOperation(
    "GET /invitations",
    { summary: "List open invitations", role: "admin", response: z.object({ invitations: z.array(invitationSchema) }) },
    async ({ scope: { db, project } }) => ({
      invitations: (await listInvitations(db, project.id)).map(invitationJson),
    }),
  ),
  projectOperation(
    "POST /invitations",
    {
      summary: "Invite someone. It replaces an open invitation to the same email",
      role: "admin",
      body: z.strictObject({ email: accessFields.email, role: accessFields.role }),
      response: invitationSchema.extend({ url: z.url().describe("Given only this once. Pass it on yourself") }),
      status: 201,
    },
    async ({ scope: { db, project, caller }, body, audit }) => {
      teamAuth();
      if ((await listMembers(db, project.id)).some(({ email }) => email === body.email)) {
        throw invalidFields([{ field: "email", message: "This person is already a member." }]);
      }
      const link = await issueLink(getRuntime(), { kind: "invitation", projectId: project.id, ...body }, caller);
      audit({ subject: body.email });
      return { ...invitationJson({ ...link, ...body, createdBy: signature(caller) }), url: link.url };
    },
  ),
  projectOperation(
    "DELETE /invitations/{id}",
    { summary: "Withdraw an invitation", role: "admin", response: emptyReply },
    async ({ scope: { db, project }, params: { id }, audit }) => {
      const email = await deleteInvitation(db, project.id, id);
      if (!email) throw new ApiProblem(404, "The project has no open invitation with this id.");
      audit({ subject: email });
      return {};
    },
  ),
];
