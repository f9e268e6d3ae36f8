import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import type { SearchParams } from "@/app/page-context";
import { AuthCard, OrDivider } from "@/components/access/auth-card";
import { SignInForm, SsoForm } from "@/components/access/entry-forms";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { hasServerAdmin } from "@/db/access/users";
import { returnAddress } from "@/lib/access/return-address";
import { ssoErrorMessage } from "@/lib/access/sso-errors";
import { entryContext } from "../entry-context";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, query, person, hasSso } = await entryContext(searchParams);
  const [next, ssoError] = [returnAddress(query.next), ssoErrorMessage(query.error)];
  if (person) redirect(next);
  if (!(await hasServerAdmin(db.orm))) {
    const description = "Lastword printed a one-time link when it started. Open that link to create the first admin.";
    return (
      <AuthCard
        title="This server has no admin yet"
        description={description}
        footer="Lost the link? Each start prints a new one."
      />
    );
  }
  return (
    <AuthCard
      title="Sign in"
      description={next === "/" ? "See how every model call ended." : "You will go on to the page you asked for."}
      footer={
        <>
          Forgot your password? Ask a server admin for a link, or run{" "}
          <span className="whitespace-nowrap">
            <Code>lastword reset-password</Code>
          </span>{" "}
          on the server.
        </>
      }
    >
      {ssoError && <Notice tone="danger">{ssoError}</Notice>}
      {hasSso && (
        <>
          <SsoForm next={next} />
          <OrDivider />
        </>
      )}
      <SignInForm next={next} />
    </AuthCard>
  );
}
