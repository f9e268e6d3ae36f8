import { z } from "zod";
import { limitGuesses } from "../../auth/guess-limit";
import { teamAuth, withCookies } from "../../auth/team-auth";
import { clientAddress } from "../../http/request-facts";
import { getRuntime } from "../../runtime/runtime";
import { accessFields, emptyReply } from "../access-fields";
import { ApiProblem } from "../problem";
import { openRoute } from "../route";

export const signInRoute = openRoute(
  {
    summary: "Sign in",
    role: "anyone",
    body: z.object({ email: accessFields.email, password: accessFields.password }),
    response: emptyReply,
  },
  async ({ body: { email, password }, request: { headers }, audit }) => {
    const [auth, { db, log }, address] = [teamAuth(), getRuntime(), clientAddress(headers)];
    const cookies = await limitGuesses(db, { email, address }, () => auth.signIn(email, password, headers));
    if (!cookies) {
      log.info({ address }, "A sign-in was refused");
      throw new ApiProblem(401, "The email or password is wrong.");
    }
    audit({ email });
    return withCookies({}, cookies);
  },
);
