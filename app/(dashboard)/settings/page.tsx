import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RenameProject } from "@/components/settings/rename-project";
import { PageHeader } from "@/components/ui/page-layout";
import { pageContext, type SearchParams } from "@/lib/server/access";

export const metadata: Metadata = { title: "Project settings" };

export default async function ProjectSettingsPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { project } = await pageContext(searchParams);
  return (
    <>
      <PageHeader title="Project" description="A project keeps its traces, issues, alerts and settings to itself." />
      <RenameProject key={project.slug} name={project.name} slug={project.slug} />
    </>
  );
}
