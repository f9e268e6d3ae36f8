import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { visibleProjects } from "@/lib/server/access";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const projects = await visibleProjects();
  return <Shell projects={projects.map(({ slug, name }) => ({ slug, name }))}>{children}</Shell>;
}
