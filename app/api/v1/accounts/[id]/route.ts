import { z } from "zod";
import { deleteUser, setServerAdmin, type UserChange } from "@/db/access/users";
import { emptyReply } from "@/server/api/access-fields";
import { ApiProblem } from "@/server/api/problem";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

function emailOf(change: UserChange): string {
  if (!change) throw new ApiProblem(404, "There is no account with this id.");
  if (change === "last_admin") throw new ApiProblem(409, "This is the last server admin. Make someone else one first.");
  return change.email;
}

export const PATCH = serverRoute(
  {
    summary: "Grant or take away server admin",
    role: "server_admin",
    body: z.strictObject({ server_admin: z.boolean() }),
    response: emptyReply,
  },
  async ({ params: { id = "" }, body, audit }) => {
    audit({ subject: emailOf(await setServerAdmin(getRuntime().db, id, body.server_admin)) });
    return {};
  },
);

export const DELETE = serverRoute(
  { summary: "Delete an account", role: "server_admin", response: emptyReply },
  async ({ params: { id = "" }, audit }) => {
    audit({ subject: emailOf(await deleteUser(getRuntime().db, id)) });
    return {};
  },
);
