import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { RuleEditor } from "@/components/alerts/rule-editor";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { proposedRule } from "@/lib/alerts/draft";
import { parseFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { ownNames } from "@/lib/model/own-dimensions";
import { listChannels } from "@/server/alerts/channels";
import { getRuntime } from "@/server/runtime/runtime";
import { filterSuggestions } from "../../../filter-suggestions";
import { filteredPage } from "../../../filtered-page";

export const metadata: Metadata = { title: "New rule" };

export default async function NewRulePage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams, "member");
  return filteredPage(scope, { path: "/alerts/rules/new" }, async () => {
    const [channels, suggestions] = await Promise.all([
      listChannels(scope, getRuntime().settings),
      filterSuggestions(scope),
    ]);
    // Where there is a choice, it is not ours to make: one of them may wake somebody.
    const rule = proposedRule(parseFilter(scope.query), channels.length === 1 ? channels.map(({ id }) => id) : []);
    return (
      <Page>
        <PageHeader back={{ href: href("/alerts", scope.project.slug), label: "Alerts" }} title="New rule" />
        <RuleEditor
          dimensions={ownNames(scope.project)}
          key={rule.metric + rule.filter}
          rule={rule}
          channels={channels}
          suggestions={suggestions}
        />
        <RefreshOnChange url={href("/api/v1/channels", scope.project.slug)} />
      </Page>
    );
  });
}
