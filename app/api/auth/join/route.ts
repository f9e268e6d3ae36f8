import { z } from "zod";
import { acceptInvitation, findInvitation } from "@/db/access/links";
import { findAccount } from "@/db/access/users";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { ApiProblem } from "@/server/api/problem";
import { openRoute } from "@/server/api/route";
import { hashSecret } from "@/server/auth/bearer";
import { deadLink, redeemLink } from "@/server/auth/links";
import { getRuntime } from "@/server/runtime/runtime";

const { token, name, newPassword: password } = accessFields;

export const POST = openRoute(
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
