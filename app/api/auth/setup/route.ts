import { z } from "zod";
import { createFirstAdmin } from "@/db/access/links";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { openRoute } from "@/server/api/route";
import { redeemLink } from "@/server/auth/links";

const { token, name, email, newPassword: password } = accessFields;

export const POST = openRoute(
  {
    summary: "Create the first admin",
    role: "anyone",
    body: z.object({ token, name, email, password }),
    response: emptyReply,
  },
  async ({ body, request, audit }) => {
    const { user, response } = await redeemLink("setup", body, request, (db, secretHash, passwordHash) =>
      createFirstAdmin(db, secretHash, { name: body.name, email: body.email }, passwordHash),
    );
    audit({ email: user.email });
    return response;
  },
);
