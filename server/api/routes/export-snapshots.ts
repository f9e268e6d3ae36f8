import { z } from "zod";
import { takeSnapshot } from "@/db/traces/export-snapshots";
import { parseListState } from "@/lib/traces/list-state";
import { apiRoute } from "../route";

export const exportSnapshotRoute = apiRoute(
  {
    summary: "Counts what an Export menu offers, and keeps those rows' ids. Not part of the stable API",
    role: "viewer",
    changes: false,
    filters: true,
    response: z.unknown(),
  },
  async ({ scope }) => {
    const { filter, sort } = parseListState(scope.project.slug, scope.query);
    return { snapshot: await takeSnapshot(scope, filter, sort) };
  },
);
