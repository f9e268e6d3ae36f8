import { z } from "zod";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { ApiProblem } from "@/server/api/problem";
import { openRoute } from "@/server/api/route";
import { limitGuesses } from "@/server/auth/guess-limit";
import { teamAuth, withCookies } from "@/server/auth/team-auth";
import { clientAddress } from "@/server/http/request-facts";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = openRoute(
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
