import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { ListSkeleton } from "@/components/traces/list-skeleton";
import { TracesScreen } from "./traces-screen";

export const metadata: Metadata = { title: "Traces" };

export default async function TracesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return (
    <Suspense key={scope.project.slug} fallback={<ListSkeleton />}>
      <TracesScreen scope={scope} />
    </Suspense>
  );
}
