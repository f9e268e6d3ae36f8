import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, teamPageContext } from "@/app/page-context";
import { CredentialsTable } from "@/components/access/credentials-table";
import { NewTokenButton } from "@/components/access/issue-buttons";
import { PageHeader } from "@/components/ui/page-layout";
import { listCredentials } from "@/db/access/credentials";
import { getRuntime } from "@/server/runtime/runtime";

export const metadata: Metadata = { title: "API tokens" };

export default async function ApiTokensPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project } = await teamPageContext(searchParams, "admin");
  return (
    <>
      <PageHeader
        title="API tokens"
        description={`A token lets a script use the API in ${project.name}, with a role of its own.`}
        actions={<NewTokenButton endpoint={getRuntime().settings.publicUrl} />}
      />
      <CredentialsTable kind="api_token" credentials={await listCredentials(db, project.id, "api_token")} />
    </>
  );
}
