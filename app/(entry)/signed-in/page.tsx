import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageCaller, type SearchParams } from "@/app/page-context";
import { AuthCard } from "@/components/access/auth-card";
import { ReturnToTab } from "@/components/access/return-to-tab";
import { returnAddress } from "@/lib/access/return-address";

export const metadata: Metadata = { title: "Signed in" };

export default async function SignedInPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const [{ next }] = await Promise.all([searchParams, pageCaller()]);
  return (
    <AuthCard title="You are signed in" description="What you typed is still in the tab you came from.">
      <ReturnToTab next={returnAddress(next)} />
    </AuthCard>
  );
}
