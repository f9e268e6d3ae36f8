import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageCaller, type SearchParams, visibleProjects } from "@/app/page-context";
import { EndSessionsForm, PasswordForm, ProfileForm } from "@/components/access/account-forms";
import { SsoForm } from "@/components/access/entry-forms";
import { ProjectLabel } from "@/components/shell/project-label";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { findAccount } from "@/db/access/users";
import { ROLE_LABELS } from "@/lib/access/roles";
import { ssoErrorMessage } from "@/lib/access/sso-errors";
import { href } from "@/lib/model/links";
import { getRuntime } from "@/server/runtime/runtime";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const [caller, projects, { error }] = await Promise.all([pageCaller(), visibleProjects(), searchParams]);
  const { db, settings } = getRuntime();
  const account = (caller.kind === "person" && (await findAccount(db, { id: caller.id }))) || notFound();
  const ssoError = ssoErrorMessage(error);
  return (
    <Page width="narrow">
      <PageHeader title="Account" />
      {ssoError && <Notice tone="danger">{ssoError}</Notice>}
      <Section
        title="Your projects"
        description={account.serverAdmin && "As a server admin, you are an admin of all of them."}
      >
        {projects.length === 0 ? (
          <Notice tone="accent">You are in no project yet. Ask an admin to invite {account.email}.</Notice>
        ) : (
          <ul className="max-w-md divide-y rounded-lg border">
            {projects.map(({ slug, name, role }) => (
              <li key={slug} className="flex h-9 items-center justify-between gap-4 px-3">
                <Link href={href("/", slug)} className="link min-w-0">
                  <ProjectLabel project={{ slug, name }} among={projects} />
                </Link>
                <span className="text-muted">{ROLE_LABELS[role]}</span>
              </li>
            ))}
          </ul>
        )}
      </Section>
      <Section title="Profile">
        <ProfileForm name={account.name} email={account.email} />
      </Section>
      {account.hasPassword && (
        <Section title="Password" description="Changing it signs you out everywhere else.">
          <PasswordForm />
        </Section>
      )}
      {settings.oidc && (
        <Section
          title="Single sign-on"
          description={account.hasSso ? "Connected." : "Sign in through your identity provider as well."}
        >
          {!account.hasSso && <SsoForm />}
        </Section>
      )}
      <Section title="Sessions" description="A sign-in lasts 14 days.">
        <EndSessionsForm />
      </Section>
    </Page>
  );
}
