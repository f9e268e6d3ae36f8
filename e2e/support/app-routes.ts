import { readdirSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./command";
import type { Client } from "./team";

export interface AppRoute {
  method: string;
  /** As in the file system: /api/v1/traces/[traceId]. */
  pattern: string;
  isPage: boolean;
}

/** Every page and every method of every route under app/. Next's answer to OPTIONS names the methods. */
export async function findAppRoutes(client: Client): Promise<AppRoute[]> {
  const routes: AppRoute[] = [];
  for (const file of readdirSync(path.join(ROOT, "app"), { recursive: true, encoding: "utf8" }).sort()) {
    const { dir, name } = path.parse(file);
    if (!/^(page|route)\.[jt]sx?$/.test(path.basename(file))) continue;
    const segments = dir.split(path.sep).filter((segment) => !/^\(.*\)$/.test(segment));
    const pattern = `/${segments.join("/")}`;
    if (name === "page") {
      routes.push({ method: "GET", pattern, isPage: true });
      continue;
    }
    const allow = (await client.request("OPTIONS", pattern.replace(/\[.*?\]/g, "any"))).headers.get("allow");
    if (!allow) throw new Error(`${pattern} does not name its methods`);
    const methods = allow.split(", ").filter((method) => method !== "HEAD" && method !== "OPTIONS");
    routes.push(...methods.map((method) => ({ method, pattern, isPage: false })));
  }
  return routes;
}
