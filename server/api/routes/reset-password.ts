import { z } from "zod";
import { resetPassword } from "@/db/access/links";
import { redeemLink } from "../../auth/links";
import { accessFields, emptyReply } from "../access-fields";
import { openRoute } from "../route";

export const resetPasswordRoute = openRoute(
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
