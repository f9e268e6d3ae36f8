import { Bell, Plus, Sparkles } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { RuleList } from "@/components/alerts/rule-list";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { hasRole } from "@/lib/access/roles";
import { SENSIBLE } from "@/lib/alerts/defaults";
import { missingRecommendations } from "@/lib/alerts/recommended";
import { formatPercent } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import { AlertsFrame, loadAlerting } from "./frame";

export const metadata: Metadata = { title: "Alerts" };

export default async function RulesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const alerting = await loadAlerting(await pageContext(searchParams));
  const { scope, project, rules, channels, silences } = alerting;
  const isEmpty = rules.length === 0;
  const canEdit = hasRole(scope.role, "member");
  const missing = missingRecommendations(rules);
  const addMissing = (
    <ActionButton
      method="POST"
      path="/api/v1/alert-rules/recommended"
      variant={isEmpty ? "primary" : "secondary"}
      size={isEmpty ? undefined : "sm"}
      icon={<Sparkles />}
    >
      Add recommended rules
    </ActionButton>
  );
  const actions = canEdit && (
    <>
      {isEmpty && addMissing}
      <ButtonLink href={href("/alerts/rules/new", project)} variant={isEmpty ? "secondary" : "primary"}>
        <Plus />
        New rule
      </ButtonLink>
    </>
  );
  return (
    <AlertsFrame alerting={alerting} tab="Rules" actions={!isEmpty && actions}>
      {isEmpty ? (
        <EmptyState icon={<Bell />} title="No rule is watching this project" actions={actions}>
          The recommended rules fire when more than {formatPercent(SENSIBLE.threshold)} of calls in{" "}
          {SENSIBLE.window_minutes} minutes fail or are truncated, blocked, refused, empty or cut mid-stream. They also
          watch for bad runs, outcomes that stop being reported and traffic that stops.
        </EmptyState>
      ) : (
        <>
          {channels.length === 0 && (
            <Notice>
              These rules open incidents, but tell nobody yet.{" "}
              <Link href={href("/alerts/channels", project)} className="link">
                Add a channel
              </Link>
            </Notice>
          )}
          <RuleList project={project} rules={rules} channels={channels} silences={silences} />
          {canEdit && missing.length > 0 && (
            <section
              aria-label="Recommended"
              className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-lg border border-line-strong border-dashed px-4 py-3"
            >
              <p className="min-w-0 flex-1 basis-64 text-muted">
                <span className="font-medium text-ink">Not watched across the project:</span>{" "}
                {missing.map(({ name }) => name).join(", ")}.
              </p>
              {addMissing}
            </section>
          )}
          <RefreshOnChange url={href("/api/v1/alert-rules", project)} />
        </>
      )}
    </AlertsFrame>
  );
}
