import { z } from "zod";
import { renameUser } from "@/db/access/users";
import { accessFields, emptyReply } from "@/server/api/access-fields";
import { serverRoute } from "@/server/api/route";
import { requirePerson } from "@/server/auth/team-auth";
import { getRuntime } from "@/server/runtime/runtime";

export const PATCH = serverRoute(
  { summary: "Change own name", role: "signed_in", body: z.object({ name: accessFields.name }), response: emptyReply },
  async ({ caller, body }) => {
    await renameUser(getRuntime().db, requirePerson(caller).id, body.name);
    return {};
  },
);
