import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orBadFilter } from "@/components/traces/bad-filter";
import { pageContext, type SearchParams } from "@/lib/server/access";
import { sessionScreen } from "./session-screen";

export const metadata: Metadata = { title: "Session" };

export default async function SessionPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return orBadFilter("/sessions", scope.query, () => sessionScreen(scope));
}
