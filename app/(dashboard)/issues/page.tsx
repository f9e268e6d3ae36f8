import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { filteredPage } from "../filtered-page";
import { issuesScreen } from "./issues-screen";

export const metadata: Metadata = { title: "Issues" };

export default async function IssuesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/issues", counts: true, own: ["state", "search"] }, () => issuesScreen(scope));
}
