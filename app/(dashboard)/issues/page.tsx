import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orBadFilter } from "@/components/traces/bad-filter";
import { pageContext, type SearchParams } from "@/lib/server/access";
import { issuesScreen } from "./issues-screen";

export const metadata: Metadata = { title: "Issues" };

export default async function IssuesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return orBadFilter("/issues", scope.query, () => issuesScreen(scope));
}
