import { z } from "zod";
import { type RouteHandler, serverRoute } from "@/server/api/route";
import { openApiDocument, type RouteModule } from "@/server/openapi/document";
import { getRuntime } from "@/server/runtime/runtime";

// The bundler finds the routes, so there is no list to keep.
const others = import.meta.glob<RouteModule>(["/app/api/v1/**/route.ts", "!**/openapi.json/route.ts"], { eager: true });

export const GET: RouteHandler = serverRoute(
  { summary: "Get this OpenAPI document", role: "signed_in", response: z.record(z.string(), z.unknown()) },
  async () =>
    openApiDocument({ ...others, "/app/api/v1/openapi.json/route.ts": { GET } }, getRuntime().settings.publicUrl),
);
