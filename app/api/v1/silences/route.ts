import { z } from "zod";
import { listSilences } from "@/db/alerts/silences";
import { silenceBody, silenceSchema } from "@/lib/alerts/schemas/silence";
import { createSilence } from "@/server/alerts/silences";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  { summary: "List the silences in force", role: "viewer", response: z.object({ silences: z.array(silenceSchema) }) },
  async ({ scope }) => ({ silences: await listSilences(scope) }),
);

export const POST = apiRoute(
  { summary: "Silence alerts for a while", role: "member", body: silenceBody, response: silenceSchema, status: 201 },
  ({ scope, body }) => createSilence(scope, body, scope.actor),
);
