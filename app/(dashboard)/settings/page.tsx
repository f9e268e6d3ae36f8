import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { CreateProject } from "@/components/settings/create-project";
import { DeleteProject } from "@/components/settings/delete-project";
import { LinkTemplatesForm } from "@/components/settings/link-templates-form";
import { RenameProject } from "@/components/settings/rename-project";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { formatCount } from "@/lib/base/format";
import { MAX_LINK_TEMPLATES, SPAN_PLACEHOLDERS, TRACE_PLACEHOLDERS } from "@/lib/model/link-templates";
import { DEFAULT_PROJECT } from "@/lib/model/links";

export const metadata: Metadata = { title: "Project settings" };

function Placeholders({ names }: { names: readonly string[] }): ReactNode {
  return <span className="font-mono text-xs">{names.map((name) => `{${name}}`).join(" ")}</span>;
}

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
            title="Links to your tools"
            description="Jump from a trace or a span to where its prompts and logs are, such as Langfuse, Phoenix or Jaeger."
            className="border-t pt-8"
          >
            <p className="max-w-3xl text-muted">
              A URL may hold <Placeholders names={TRACE_PLACEHOLDERS} />. With{" "}
              <Placeholders names={SPAN_PLACEHOLDERS} /> its link goes on each span that has the value.
            </p>
            <LinkTemplatesForm key={slug} templates={project.linkTemplates} most={MAX_LINK_TEMPLATES} />
          </Section>
          <Section
            title="Delete this project"
            description={`Removes its traces, issues, incidents, alert rules, saved views and settings.${afterwards}`}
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
