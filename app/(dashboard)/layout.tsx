import type { ReactNode } from "react";
import { pageCaller, visibleProjects } from "@/app/page-context";
import { FullDisk } from "@/components/shell/full-disk";
import { Shell } from "@/components/shell/shell";
import { UserMenu } from "@/components/shell/user-menu";
import { databaseDisk } from "@/server/runtime/disk";
import { getRuntime } from "@/server/runtime/runtime";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [caller, projects] = await Promise.all([pageCaller(), visibleProjects()]);
  const disk = await databaseDisk(getRuntime().settings);
  const menu = caller.kind === "person" && <UserMenu name={caller.name} email={caller.email} />;
  return (
    <Shell projects={projects.map(({ slug, name }) => ({ slug, name }))} end={menu}>
      {children}
      {disk?.isFull && <FullDisk {...disk} />}
    </Shell>
  );
}
