import { z } from "zod";
import { createView, deleteView, listViews, updateView } from "@/db/views/saved-views";
import { MAX_VIEWS } from "@/lib/views/view";
import { ApiProblem } from "../api/problem";
import { refuseTakenName, viewInput, viewJson, withView } from "../api/view-json";
import { type Operation, projectOperation } from "./operation";

export const viewOperations: Operation[] = [
  projectOperation(
    "GET /views",
    { summary: "List the saved views", role: "viewer", response: z.object({ views: z.array(viewJson) }) },
    async ({ scope }) => ({ views: await listViews(scope) }),
  ),
  projectOperation(
    "POST /views",
    { summary: "Save a view", role: "member", body: viewInput, response: viewJson, status: 201 },
    async ({ scope, body }) => {
      const view = await createView(scope, body).catch(refuseTakenName);
      if (!view) throw new ApiProblem(409, `A project has at most ${MAX_VIEWS} views. Delete one first.`);
      return view;
    },
  ),
  projectOperation(
    "PATCH /views/{id}",
    { summary: "Change a saved view", role: "member", body: viewInput.partial(), response: viewJson },
    ({ scope, params, body }) => withView(params.id, (id) => updateView(scope, id, body).catch(refuseTakenName)),
  ),
  projectOperation(
    "DELETE /views/{id}",
    { summary: "Delete a saved view", role: "member", response: viewJson },
    ({ scope, params }) => withView(params.id, (id) => deleteView(scope, id)),
  ),
];
