import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParams } from "@/app/page-context";
import { AuthCard, DeadLink } from "@/components/access/auth-card";
import { LinkForm } from "@/components/access/entry-forms";
import { findLink } from "@/db/access/links";
import { entryContext } from "../entry-context";

export const metadata: Metadata = { title: "Choose a new password" };

export default async function ResetPasswordPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, token, tokenHash } = await entryContext(searchParams);
  const { email } = (await findLink(db, "reset", tokenHash)) ?? {};
  if (!email) return <DeadLink>Ask a server admin for a new one.</DeadLink>;
  return (
    <AuthCard title="Choose a new password" description="You will be signed out everywhere else.">
      <LinkForm path="/api/auth/reset-password" token={token} email={email} existing next="/" submit="Set password" />
    </AuthCard>
  );
}
