import type { Metadata } from "next";
import { forbidden } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { AuditTable } from "@/components/access/audit-table";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-layout";
import { listAuditEvents } from "@/db/access/audit";
import { href } from "@/lib/model/links";
import { auditQuery } from "@/server/api/access-json";

export const metadata: Metadata = { title: "Audit log" };

const PAGE_SIZE = 50;

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, project, caller, query } = await pageContext(searchParams, "admin");
  const ofServer = query.get("log") === "server";
  if (ofServer && !caller.serverAdmin) forbidden();
  const cursor = auditQuery.shape.cursor.safeParse(query.get("cursor")).data;
  const { events, next } = await listAuditEvents(db, ofServer ? null : project.id, { cursor, limit: PAGE_SIZE });
  const link = (server: boolean, from?: number): string =>
    href("/settings/audit", project.slug, {}, { log: server ? "server" : null, cursor: from?.toString() });
  const what = ofServer
    ? "Sign-ins, changes to accounts, and the logs of deleted projects"
    : `Who changed what in ${project.name}`;
  return (
    <>
      <PageHeader
        title={ofServer ? "Server audit log" : "Audit log"}
        description={`${what}. Kept for 13 months.`}
        actions={
          caller.serverAdmin && (
            <ButtonLink href={link(!ofServer)}>{ofServer ? "Project log" : "Server log"}</ButtonLink>
          )
        }
      />
      <div className="flex flex-col gap-3">
        <AuditTable events={events} showProject={ofServer} />
        <div className="flex justify-end gap-2">
          {cursor && <ButtonLink href={link(ofServer)}>Newest</ButtonLink>}
          {next && <ButtonLink href={link(ofServer, next)}>Older</ButtonLink>}
        </div>
      </div>
    </>
  );
}
