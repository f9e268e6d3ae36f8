import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParams } from "@/app/page-context";
import { AuthCard, DeadLink } from "@/components/access/auth-card";
import { LinkForm } from "@/components/access/entry-forms";
import { findLink } from "@/db/access/links";
import { entryContext } from "../entry-context";

export const metadata: Metadata = { title: "Create the first admin" };

export default async function SetupPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, token, tokenHash } = await entryContext(searchParams);
  if (!(await findLink(db, "setup", tokenHash))) {
    return <DeadLink>Until there is an admin, each start of the server prints a new one.</DeadLink>;
  }
  return (
    <AuthCard
      title="Create the first admin"
      description="This account manages every project, and invites the rest of your team."
      footer="Anything gathered in local mode is waiting inside."
    >
      <LinkForm path="/api/auth/setup" token={token} next="/" submit="Create admin" />
    </AuthCard>
  );
}
