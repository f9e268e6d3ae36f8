import type { ReactNode } from "react";
import { FirstRun } from "@/components/first-run/first-run";
import { findArrivals } from "@/db/queries/arrivals";
import type { RequestScope } from "@/lib/server/access";
import { getRuntime } from "@/lib/server/runtime";
import { KEY_PLACEHOLDER } from "@/lib/traces/setup-snippets";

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
