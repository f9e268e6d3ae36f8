import { deleteSilence } from "@/db/alerts/silences";
import { silenceSchema } from "@/lib/alerts/schemas/silence";
import { found } from "@/server/alerts/checks";
import { apiRoute } from "@/server/api/route";

export const DELETE = apiRoute(
  { summary: "End a silence", role: "member", response: silenceSchema },
  async ({ scope, params: { id = "" } }) => found(await deleteSilence(scope, id), "silence"),
);
