import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParams } from "@/app/page-context";
import { AuthCard, DeadLink, OrDivider } from "@/components/access/auth-card";
import { AcceptForm, LinkForm, SignInForm, SignOutForm, SsoForm } from "@/components/access/entry-forms";
import { Notice } from "@/components/ui/notice";
import { findInvitation } from "@/db/access/links";
import { findAccount } from "@/db/access/users";
import { ROLE_LABELS } from "@/lib/access/roles";
import { href } from "@/lib/model/links";
import { entryContext } from "../entry-context";

export const metadata: Metadata = { title: "Invitation" };

export default async function InvitationPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, person, hasSso, token, tokenHash } = await entryContext(searchParams);
  const invitation = await findInvitation(db, tokenHash);
  if (!invitation) return <DeadLink>Ask whoever invited you for a new one.</DeadLink>;
  const { email, role, project, createdBy } = invitation;
  const [here, next] = [`/invitation?token=${token}`, href("/", project.slug)];
  const card = {
    title: `Join ${project.name}`,
    description: `${createdBy} invited you, with the role ${ROLE_LABELS[role]}.`,
  };
  if (person?.email === email) {
    return (
      <AuthCard {...card} footer={`Signed in as ${email}`}>
        <AcceptForm token={token} next={next} />
      </AuthCard>
    );
  }
  if (person) {
    return (
      <AuthCard {...card}>
        <Notice tone="warning">
          This invitation is for {email}, and you are signed in as {person.email}.
        </Notice>
        <SignOutForm next={here} />
      </AuthCard>
    );
  }
  const account = await findAccount(db, { email });
  return (
    <AuthCard {...card} footer={account && "This email already has an account. Sign in to accept."}>
      {hasSso && (
        <>
          <SsoForm next={here} />
          <OrDivider />
        </>
      )}
      {account ? (
        <SignInForm next={here} email={email} />
      ) : (
        <LinkForm path="/api/auth/join" token={token} email={email} next={next} submit="Create account and join" />
      )}
    </AuthCard>
  );
}
