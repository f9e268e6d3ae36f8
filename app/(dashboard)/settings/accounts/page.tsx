import type { Metadata } from "next";
import { forbidden } from "next/navigation";
import type { ReactNode } from "react";
import { type SearchParams, teamPageContext } from "@/app/page-context";
import { AccountsTable } from "@/components/access/people-tables";
import { PageHeader } from "@/components/ui/page-layout";
import { listAccounts } from "@/db/access/users";

export const metadata: Metadata = { title: "Accounts" };

export default async function AccountsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, caller } = await teamPageContext(searchParams, "admin");
  if (caller.kind !== "person" || !caller.serverAdmin) forbidden();
  return (
    <>
      <PageHeader title="Accounts" description="Everyone who can sign in to this server, whatever their projects." />
      <AccountsTable accounts={await listAccounts(db)} ownId={caller.id} />
    </>
  );
}
