import { z } from "zod";
import { acceptInvitation, findInvitation } from "@/db/access/links";
import { findAccount } from "@/db/access/users";
import { hashSecret } from "../../auth/bearer";
import { deadLink, redeemLink } from "../../auth/links";
import { getRuntime } from "../../runtime/runtime";
import { accessFields, emptyReply } from "../access-fields";
import { ApiProblem } from "../problem";
import { openRoute } from "../route";

const { token, name, newPassword: password } = accessFields;

export const joinRoute = openRoute(
  {
    summary: "Accept an invitation with a new account",
    role: "anyone",
    body: z.object({ token, name, password }),
    response: emptyReply,
  },
  async ({ body, request, audit }) => {
    const { db } = getRuntime();
    const { email, project } = (await findInvitation(db, hashSecret(body.token))) ?? deadLink();
    if (await findAccount(db, { email })) throw new ApiProblem(409, `${email} has an account. Sign in to accept.`);
    const { response } = await redeemLink("invitation", body, request, (db, secretHash, passwordHash) =>
      acceptInvitation(db, secretHash, { name: body.name, passwordHash }),
    );
    audit({ email, project });
    return response;
  },
);
