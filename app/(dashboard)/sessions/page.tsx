import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { filteredPage } from "../filtered-page";
import { sessionScreen } from "./session-screen";

export const metadata: Metadata = { title: "Session" };

export default async function SessionPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/sessions" }, () => sessionScreen(scope));
}
