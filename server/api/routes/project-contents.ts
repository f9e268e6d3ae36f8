import { z } from "zod";
import { countProjectContents } from "@/db/projects/contents";
import { apiRoute } from "../route";

export const projectContentsRoute = apiRoute(
  {
    summary: "What deleting the project would remove. Not part of the stable API",
    role: "admin",
    response: z.unknown(),
  },
  ({ scope }) => countProjectContents(scope),
);
