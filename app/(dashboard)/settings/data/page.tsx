import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { DeleteUser } from "@/components/settings/delete-user";
import { DiskByProject, DiskParts } from "@/components/settings/disk-use";
import { RetentionForm } from "@/components/settings/retention-form";
import { Code } from "@/components/ui/code";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { diskUse } from "@/db/projects/disk-use";
import { findProjectRow } from "@/db/projects/projects";
import { findServerRetention } from "@/db/projects/server-retention";

export const metadata: Metadata = { title: "Data settings" };

export default async function DataSettingsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project, caller } = await pageContext(searchParams, "admin");
  const [row, serverDays, disk] = await Promise.all([
    findProjectRow(db, project.id),
    findServerRetention(db),
    diskUse(db),
  ]);
  if (!row) notFound();
  return (
    <>
      <PageHeader title="Data" description="How long traces are kept, the space they take, and how to remove them." />
      <Section
        title="Retention"
        description="Older traces are hidden at once and deleted in the background. Hourly rates, issues and incidents stay for 13 months."
      >
        <RetentionForm key={project.slug} ownDays={row.retentionDays} serverDays={serverDays} />
      </Section>
      <Section
        title="Disk use"
        description="Projects share tables, so each one's size is its share by number of traces. Postgres's write-ahead log comes on top."
      >
        {caller.serverAdmin && <DiskParts {...disk} />}
        <DiskByProject projects={disk.projects.filter(({ slug }) => caller.serverAdmin || slug === project.slug)} />
      </Section>
      <Section
        title="Delete a user's traces"
        description={
          <>
            Finds the traces by <Code>user.id</Code> on any span, and removes the id from alerts and incidents too. To
            delete a single trace, open its page.
          </>
        }
      >
        <DeleteUser />
      </Section>
    </>
  );
}
