import { z } from "zod";
import { createView, listViews } from "@/db/views/saved-views";
import { MAX_VIEWS } from "@/lib/views/view";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { refuseTakenName, viewInput, viewJson } from "@/server/api/view-json";

export const GET = apiRoute(
  { summary: "List the saved views", role: "viewer", response: z.object({ views: z.array(viewJson) }) },
  async ({ scope }) => ({ views: await listViews(scope) }),
);

export const POST = apiRoute(
  { summary: "Save a view", role: "member", body: viewInput, response: viewJson, status: 201 },
  async ({ scope, body }) => {
    const view = await createView(scope, body).catch(refuseTakenName);
    if (!view) throw new ApiProblem(409, `A project has at most ${MAX_VIEWS} views. Delete one first.`);
    return view;
  },
);
