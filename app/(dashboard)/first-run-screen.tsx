import type { ReactNode } from "react";
import { FirstRun } from "@/components/first-run/first-run";
import { findArrivals } from "@/db/traces/arrivals";
import { KEY_PLACEHOLDER } from "@/lib/setup/snippets";
import type { RequestScope } from "@/server/access/request-scope";
import { getRuntime } from "@/server/runtime/runtime";

export async function firstRunScreen(scope: RequestScope): Promise<ReactNode> {
  const { project, role, caller } = scope;
  const { publicUrl, mode } = getRuntime().settings;
  const target = {
    endpoint: publicUrl,
    project: project.slug,
    ingestKey: mode === "team" ? KEY_PLACEHOLDER : undefined,
  };
  const arrivals = await findArrivals(scope);
  return (
    <FirstRun target={target} arrivals={arrivals} canCreateKey={role === "admin"} canLoadDemo={caller.serverAdmin} />
  );
}
