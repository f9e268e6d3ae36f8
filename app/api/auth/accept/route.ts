import { z } from "zod";
import { acceptInvitation, findInvitation } from "@/db/access/links";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { ApiProblem } from "@/server/api/problem";
import { serverRoute } from "@/server/api/route";
import { hashSecret } from "@/server/auth/bearer";
import { deadLink } from "@/server/auth/links";
import { requirePerson } from "@/server/auth/team-auth";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = serverRoute(
  {
    summary: "Accept an invitation",
    role: "signed_in",
    body: z.object({ token: accessFields.token }),
    response: emptyReply,
  },
  async ({ caller, body, audit }) => {
    const [person, { db }, secretHash] = [requirePerson(caller), getRuntime(), hashSecret(body.token)];
    const { email, project } = (await findInvitation(db, secretHash)) ?? deadLink();
    if (email !== person.email) throw new ApiProblem(403, `This invitation is for ${email}.`);
    if (!(await acceptInvitation(db, secretHash, person))) deadLink();
    audit({ project });
    return {};
  },
);
