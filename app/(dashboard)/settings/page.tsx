import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { CreateProject } from "@/components/settings/create-project";
import { DeleteProject } from "@/components/settings/delete-project";
import { RenameProject } from "@/components/settings/rename-project";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { formatCount } from "@/lib/base/format";
import { DEFAULT_PROJECT } from "@/lib/model/links";

export const metadata: Metadata = { title: "Project settings" };

export default async function ProjectSettingsPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { project, role, caller } = await pageContext(searchParams);
  const { name, slug, retentionDays } = project;
  const afterwards = slug === DEFAULT_PROJECT ? " An empty default project takes its place." : "";
  return (
    <>
      <PageHeader
        title="Project"
        description="A project keeps its traces, issues, alerts and settings to itself."
        actions={caller.serverAdmin && <CreateProject />}
      />
      {role === "admin" ? (
        <>
          <RenameProject key={slug} name={name} slug={slug} />
          <Section
            title="Delete this project"
            description={`Removes it with everything in it.${afterwards}`}
            className="border-t pt-8"
          >
            <DeleteProject name={name} slug={slug} />
          </Section>
        </>
      ) : (
        <Section title={name} description="Only the project's admins can change its settings.">
          <Facts className="max-w-md">
            <Fact label="Slug">{slug}</Fact>
            <Fact label="Traces are kept">for {retentionDays === 0 ? "ever" : formatCount(retentionDays, "day")}</Fact>
            <Fact label="Your role">{role}</Fact>
          </Facts>
        </Section>
      )}
    </>
  );
}
