import { z } from "zod";
import { resetPassword } from "@/db/access/links";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { openRoute } from "@/server/api/route";
import { redeemLink } from "@/server/auth/links";

export const POST = openRoute(
  {
    summary: "Reset a password",
    role: "anyone",
    body: z.object({ token: accessFields.token, password: accessFields.newPassword }),
    response: emptyReply,
  },
  async ({ body, request, audit }) => {
    const { user, response } = await redeemLink("reset", body, request, resetPassword);
    audit({ email: user.email });
    return response;
  },
);
