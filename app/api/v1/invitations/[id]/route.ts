import { deleteInvitation } from "@/db/access/links";
import { emptyReply } from "@/server/api/access-fields";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";

export const DELETE = apiRoute(
  { summary: "Withdraw an invitation", role: "admin", response: emptyReply },
  async ({ scope: { db, project }, params: { id = "" }, audit }) => {
    const email = await deleteInvitation(db, project.id, id);
    if (!email) throw new ApiProblem(404, "The project has no open invitation with this id.");
    audit({ subject: email });
    return {};
  },
);
