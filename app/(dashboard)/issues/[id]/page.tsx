import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { followIssue } from "@/db/issues/store";
import { issueTitle } from "@/lib/issues/words";
import { filteredPage } from "../../filtered-page";
import { issueScreen } from "./issue-screen";

interface IssuePageProps {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params, searchParams }: IssuePageProps): Promise<Metadata> {
  const issue = await followIssue(await pageContext(searchParams), (await params).id);
  return issue ? { title: issueTitle(issue) } : {};
}

export default async function IssuePage({ params, searchParams }: IssuePageProps): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  const { id } = await params;
  const issue = (await followIssue(scope, id)) ?? notFound();
  if (issue.id !== id) redirect(`/issues/${issue.id}?${scope.query}`);
  return filteredPage(scope, { path: `/issues/${issue.id}`, counts: true }, () => issueScreen(scope, issue));
}
