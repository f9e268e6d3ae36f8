import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { filteredPage } from "../filtered-page";
import { compareScreen } from "./compare-screen";

export const metadata: Metadata = { title: "Compare" };

export default async function ComparePage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  const own = ["by", "candidate", "baseline", "margin"];
  return filteredPage(scope, { path: "/compare", own, counts: true }, () => compareScreen(scope));
}
