import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { isOneOf } from "@/lib/base/values";
import { CAUSE_GUIDES } from "@/lib/causes";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { filteredPage } from "../../filtered-page";
import { causeScreen } from "./cause-screen";

interface CausePageProps {
  params: Promise<{ key: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: CausePageProps): Promise<Metadata> {
  const { key } = await params;
  return isOneOf(CAUSE_KEYS, key) ? { title: CAUSE_GUIDES[key].title } : {};
}

export default async function CausePage({ params, searchParams }: CausePageProps): Promise<ReactNode> {
  const { key } = await params;
  if (!isOneOf(CAUSE_KEYS, key)) notFound();
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: `/causes/${key}`, counts: true, own: ["api", "framework"] }, () =>
    causeScreen(scope, key),
  );
}
