import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { NewIncident } from "@/components/incidents/new-incident";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { parseFilter } from "@/lib/model/filter";
import { termsOf } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { filterSuggestions } from "../../filter-suggestions";
import { filteredPage } from "../../filtered-page";

export const metadata: Metadata = { title: "Open an incident" };

export default async function NewIncidentPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams, "member");
  return filteredPage(scope, { path: "/incidents/new" }, async () => (
    <Page width="narrow">
      <PageHeader
        back={{ href: href("/incidents", scope.project.slug), label: "Incidents" }}
        title="Open an incident"
        description="It tracks the calls that you choose, or the failed ones if you name no outcome. It notifies nobody, and stays open until you resolve it."
      />
      <NewIncident initialTerms={termsOf(parseFilter(scope.query))} suggestions={await filterSuggestions(scope)} />
    </Page>
  ));
}
