import { z } from "zod";
import { createFirstAdmin } from "@/db/access/links";
import { redeemLink } from "../../auth/links";
import { accessFields, emptyReply } from "../access-fields";
import { openRoute } from "../route";

const { token, name, email, newPassword: password } = accessFields;

export const setupRoute = openRoute(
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
