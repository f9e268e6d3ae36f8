import { z } from "zod";
import { acceptInvitation, findInvitation } from "@/db/access/links";
import { hashSecret } from "../../auth/bearer";
import { deadLink } from "../../auth/links";
import { requirePerson } from "../../auth/team-auth";
import { getRuntime } from "../../runtime/runtime";
import { accessFields, emptyReply } from "../access-fields";
import { ApiProblem } from "../problem";
import { serverRoute } from "../route";

export const acceptRoute = serverRoute(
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
