import { z } from "zod";
import { renameUser } from "@/db/access/users";
import { accessFields, emptyReply } from "@/lib/server/api/access-fields";
import { serverRoute } from "@/lib/server/api/route";
import { requirePerson } from "@/lib/server/auth/team-auth";
import { getRuntime } from "@/lib/server/runtime";

export const PATCH = serverRoute(
  { summary: "Change own name", role: "signed_in", body: z.object({ name: accessFields.name }), response: emptyReply },
  async ({ caller, body }) => {
    await renameUser(getRuntime().db, requirePerson(caller).id, body.name);
    return {};
  },
);
