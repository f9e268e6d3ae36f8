import { z } from "zod";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { invalidFields } from "@/server/api/problem";
import { serverRoute } from "@/server/api/route";
import { limitGuesses } from "@/server/auth/guess-limit";
import { requirePerson, teamAuth, withCookies } from "@/server/auth/team-auth";
import { clientAddress } from "@/server/http/request-facts";
import { getRuntime } from "@/server/runtime/runtime";

export const PUT = serverRoute(
  {
    summary: "Change own password",
    role: "signed_in",
    body: z.object({ current_password: accessFields.password, password: accessFields.newPassword }),
    response: emptyReply,
  },
  async ({ caller, body, request: { headers } }) => {
    const guesser = { email: requirePerson(caller).email, address: clientAddress(headers) };
    const cookies = await limitGuesses(getRuntime().db, guesser, () =>
      teamAuth().changePassword(body.current_password, body.password, headers),
    );
    if (!cookies) throw invalidFields([{ field: "current_password", message: "This is not your current password." }]);
    return withCookies({}, cookies);
  },
);
