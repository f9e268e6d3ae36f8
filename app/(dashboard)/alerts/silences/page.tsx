import { BellOff } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { SilenceDialog } from "@/components/alerts/silence-dialog";
import { SilenceList } from "@/components/alerts/silence-list";
import { EmptyState } from "@/components/ui/empty-state";
import { hasRole } from "@/lib/access/roles";
import { filterSuggestions } from "../../filter-suggestions";
import { AlertsFrame, loadAlerting } from "../frame";

export const metadata: Metadata = { title: "Silences" };

export default async function SilencesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const alerting = await loadAlerting(await pageContext(searchParams));
  const { scope, rules, silences } = alerting;
  const canEdit = hasRole(scope.role, "member");
  const add = canEdit && (
    <SilenceDialog rules={rules} suggestions={await filterSuggestions(scope)} variant="primary">
      New silence
    </SilenceDialog>
  );
  return (
    <AlertsFrame alerting={alerting} tab="Silences" actions={add}>
      {silences.length > 0 ? (
        <SilenceList silences={silences} rules={rules} canEnd={canEdit} />
      ) : (
        <EmptyState icon={<BellOff />} title="Nothing is silenced">
          A silence holds notifications back for a while, as during a migration. What is still firing when it expires is
          announced then.
        </EmptyState>
      )}
    </AlertsFrame>
  );
}
