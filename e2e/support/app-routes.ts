import { readdirSync } from "node:fs";
import path from "node:path";
import { OPERATIONS } from "@/server/operations";
import { ROOT } from "./command";
import type { Client } from "./team";

export interface AppRoute {
  method: string;
  /** With its parameters in brackets: /api/v1/traces/[trace_id]. */
  pattern: string;
  isPage: boolean;
}

/** The catch-all stands for the paths of the operations. */
function patternsOf(folder: string): string[] {
  const segments = folder.split(path.sep).filter((segment) => !/^\(.*\)$/.test(segment));
  const pattern = `/${segments.join("/")}`;
  if (pattern !== "/api/v1/[...path]") return [pattern];
  return [...new Set(OPERATIONS.map((operation) => operation.path.replaceAll("{", "[").replaceAll("}", "]")))];
}

/** Every page and every method of every route under app/. The server's answer to OPTIONS names the methods. */
export async function findAppRoutes(client: Client): Promise<AppRoute[]> {
  const routes: AppRoute[] = [];
  for (const file of readdirSync(path.join(ROOT, "app"), { recursive: true, encoding: "utf8" }).sort()) {
    const { dir, name } = path.parse(file);
    if (!/^(page|route)\.[jt]sx?$/.test(path.basename(file))) continue;
    for (const pattern of patternsOf(dir)) {
      if (name === "page") {
        routes.push({ method: "GET", pattern, isPage: true });
        continue;
      }
      const allow = (await client.request("OPTIONS", pattern.replace(/\[.*?\]/g, "any"))).headers.get("allow");
      if (!allow) throw new Error(`${pattern} does not name its methods`);
      const methods = allow.split(", ").filter((method) => method !== "HEAD" && method !== "OPTIONS");
      routes.push(...methods.map((method) => ({ method, pattern, isPage: false })));
    }
  }
  return routes;
}
