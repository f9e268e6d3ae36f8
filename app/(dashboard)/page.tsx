import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orBadFilter } from "@/components/traces/bad-filter";
import { pageContext, type SearchParams } from "@/lib/server/access";
import { overviewScreen } from "./overview-screen";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return orBadFilter("/", scope.query, () => overviewScreen(scope));
}
