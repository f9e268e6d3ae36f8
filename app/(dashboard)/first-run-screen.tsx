import type { ReactNode } from "react";
import { FirstRun } from "@/components/first-run/first-run";
import type { RequestScope } from "@/lib/server/access";
import { getRuntime } from "@/lib/server/runtime";
import { KEY_PLACEHOLDER } from "@/lib/traces/setup-snippets";

export function firstRunScreen({ project, role, caller }: RequestScope): ReactNode {
  const { publicUrl, mode } = getRuntime().settings;
  const target = {
    endpoint: publicUrl,
    project: project.slug,
    ingestKey: mode === "team" ? KEY_PLACEHOLDER : undefined,
  };
  return <FirstRun target={target} canCreateKey={role === "admin"} canLoadDemo={caller.serverAdmin} />;
}
