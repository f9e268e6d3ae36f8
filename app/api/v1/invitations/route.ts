import { z } from "zod";
import { listInvitations } from "@/db/access/links";
import { listMembers } from "@/db/access/members";
import { accessFields } from "@/server/api/access-fields";
import { invitationJson, invitationSchema } from "@/server/api/access-json";
import { invalidFields } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { signature } from "@/server/auth/caller";
import { issueLink } from "@/server/auth/links";
import { teamAuth } from "@/server/auth/team-auth";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = apiRoute(
  { summary: "List open invitations", role: "admin", response: z.object({ invitations: z.array(invitationSchema) }) },
  async ({ scope: { db, project } }) => ({ invitations: (await listInvitations(db, project.id)).map(invitationJson) }),
);

export const POST = apiRoute(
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
);
