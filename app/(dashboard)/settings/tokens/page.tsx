import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, teamPageContext } from "@/app/page-context";
import { CredentialsTable } from "@/components/access/credentials-table";
import { NewTokenButton } from "@/components/access/issue-buttons";
import { CodeBlock } from "@/components/ui/code-block";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { listCredentials } from "@/db/access/credentials";
import { getRuntime } from "@/server/runtime/runtime";

export const metadata: Metadata = { title: "API tokens" };

export default async function ApiTokensPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project } = await teamPageContext(searchParams, "admin");
  const { publicUrl } = getRuntime().settings;
  return (
    <>
      <PageHeader
        title="API tokens"
        description={`A token lets a script use the API in ${project.name}, with a role of its own.`}
        actions={<NewTokenButton endpoint={publicUrl} />}
      />
      <CredentialsTable kind="api_token" credentials={await listCredentials(db, project.id, "api_token")} />
      <Section
        title="Coding agents"
        description="Claude Code, Cursor and VS Code can ask how calls end, and for the fix. Give them this address and a viewer's token."
      >
        <CodeBlock title="MCP server" code={`${publicUrl}/api/mcp`} />
      </Section>
    </>
  );
}
