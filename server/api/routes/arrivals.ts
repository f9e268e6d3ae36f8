import { z } from "zod";
import { findArrivals } from "@/db/traces/arrivals";
import { apiRoute } from "../route";

export const arrivalsRoute = apiRoute(
  { summary: "What the first-run page waits for. Not part of the stable API", role: "viewer", response: z.unknown() },
  ({ scope }) => findArrivals(scope),
);
