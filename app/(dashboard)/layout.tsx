import type { ReactNode } from "react";
import { pageCaller, visibleProjects } from "@/app/page-context";
import { FullDisk } from "@/components/shell/full-disk";
import { Shell } from "@/components/shell/shell";
import { UserMenu } from "@/components/shell/user-menu";
import { BYTES_TO_DELETE } from "@/db/embedded/disk-space";
import { findDemoProject } from "@/db/projects/demo-project";
import { databaseDisk } from "@/server/runtime/disk";
import { getRuntime } from "@/server/runtime/runtime";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [caller, projects] = await Promise.all([pageCaller(), visibleProjects()]);
  const { db, settings } = getRuntime();
  const [disk, demo] = await Promise.all([databaseDisk(settings), findDemoProject(db)]);
  const menu = caller.kind === "person" && <UserMenu name={caller.name} email={caller.email} />;
  return (
    <Shell
      projects={projects.map(({ slug, name }) => ({ slug, name }))}
      demo={projects.find(({ id }) => id === demo?.id)?.slug}
      canLoadDemo={caller.serverAdmin}
      end={menu}
    >
      {children}
      {disk?.isFull && <FullDisk {...disk} bytesToDelete={BYTES_TO_DELETE} />}
    </Shell>
  );
}
