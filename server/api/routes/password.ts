import { z } from "zod";
import { limitGuesses } from "../../auth/guess-limit";
import { requirePerson, teamAuth, withCookies } from "../../auth/team-auth";
import { clientAddress } from "../../http/request-facts";
import { getRuntime } from "../../runtime/runtime";
import { accessFields, emptyReply } from "../access-fields";
import { invalidFields } from "../problem";
import { serverRoute } from "../route";

export const passwordRoute = serverRoute(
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
