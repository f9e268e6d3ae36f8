import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, teamPageContext } from "@/app/page-context";
import { CredentialsTable } from "@/components/access/credentials-table";
import { NewKeyButton } from "@/components/access/issue-buttons";
import { PageHeader } from "@/components/ui/page-layout";
import { listCredentials } from "@/db/access/credentials";
import { getRuntime } from "@/server/runtime/runtime";

export const metadata: Metadata = { title: "Ingest keys" };

export default async function IngestKeysPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project } = await teamPageContext(searchParams, "admin");
  return (
    <>
      <PageHeader
        title="Ingest keys"
        description={`An exporter sends its key with every batch. The key writes to ${project.name}, and can read nothing.`}
        actions={<NewKeyButton endpoint={getRuntime().settings.publicUrl} project={project.slug} />}
      />
      <CredentialsTable kind="ingest_key" credentials={await listCredentials(db, project.id, "ingest_key")} />
    </>
  );
}
