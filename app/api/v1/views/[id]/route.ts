import { deleteView, updateView } from "@/db/views/saved-views";
import { apiRoute } from "@/server/api/route";
import { refuseTakenName, viewInput, viewJson, withView } from "@/server/api/view-json";

export const PATCH = apiRoute(
  { summary: "Change a saved view", role: "member", body: viewInput.partial(), response: viewJson },
  ({ scope, params, body }) => withView(params.id, (id) => updateView(scope, id, body).catch(refuseTakenName)),
);

export const DELETE = apiRoute(
  { summary: "Delete a saved view", role: "member", response: viewJson },
  ({ scope, params }) => withView(params.id, (id) => deleteView(scope, id)),
);
