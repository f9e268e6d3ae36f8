import { z } from "zod";
import { renameUser } from "@/db/access/users";
import { requirePerson } from "../../auth/team-auth";
import { getRuntime } from "../../runtime/runtime";
import { accessFields, emptyReply } from "../access-fields";
import { serverRoute } from "../route";

export const profileRoute = serverRoute(
  { summary: "Change own name", role: "signed_in", body: z.object({ name: accessFields.name }), response: emptyReply },
  async ({ caller, body }) => {
    await renameUser(getRuntime().db, requirePerson(caller).id, body.name);
    return {};
  },
);
