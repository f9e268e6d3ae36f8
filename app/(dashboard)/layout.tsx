import type { ReactNode } from "react";
import { pageCaller, visibleProjects } from "@/app/page-context";
import { Shell } from "@/components/shell/shell";
import { UserMenu } from "@/components/shell/user-menu";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [caller, projects] = await Promise.all([pageCaller(), visibleProjects()]);
  const menu = caller.kind === "person" && <UserMenu name={caller.name} email={caller.email} />;
  return (
    <Shell projects={projects.map(({ slug, name }) => ({ slug, name }))} end={menu}>
      {children}
    </Shell>
  );
}
