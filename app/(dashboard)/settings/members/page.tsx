import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { InviteButton } from "@/components/access/issue-buttons";
import { InvitationsTable, MembersTable } from "@/components/access/people-tables";
import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { listInvitations } from "@/db/access/links";
import { listMembers } from "@/db/access/members";
import { ROLE_HINTS, ROLE_LABELS, ROLES } from "@/lib/access/roles";

export const metadata: Metadata = { title: "Members" };

function LocalMode(): ReactNode {
  return (
    <>
      <PageHeader
        title="Members"
        description="This server is in local mode: only this machine reaches it, and nobody signs in."
      />
      <Section
        title="Share it with a team"
        description="Start it with the address that others will use. It prints a link that creates the first admin, and keeps all of its data. Exporters then need an ingest key."
      >
        <CodeBlock language="bash" code="HOST=0.0.0.0 PUBLIC_URL=https://lastword.example.com npm start" />
      </Section>
    </>
  );
}

export default async function MembersPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project, caller } = await pageContext(searchParams, "admin");
  if (caller.kind === "local") return <LocalMode />;
  const [members, invitations] = await Promise.all([listMembers(db, project.id), listInvitations(db, project.id)]);
  return (
    <>
      <PageHeader title="Members" description={`The people who can open ${project.name}.`} actions={<InviteButton />} />
      <MembersTable members={members} ownId={caller.id} />
      {invitations.length > 0 && (
        <Section title="Open invitations" description="If a link is lost, invite the same email again.">
          <InvitationsTable invitations={invitations} />
        </Section>
      )}
      <Section title="Roles">
        <Facts className="grid-cols-[auto_1fr]!">
          {ROLES.map((role) => (
            <Fact key={role} label={ROLE_LABELS[role]}>
              {ROLE_HINTS[role]}
            </Fact>
          ))}
          <Fact label="Server admin">An admin of every project, who also creates projects and manages accounts.</Fact>
        </Facts>
      </Section>
    </>
  );
}
