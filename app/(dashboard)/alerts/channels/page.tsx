import { Plus, Send } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { ChannelDialog } from "@/components/alerts/channel-dialog";
import { ChannelList } from "@/components/alerts/channel-list";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { hasRole } from "@/lib/access/roles";
import { AlertsFrame, loadAlerting } from "../frame";

export const metadata: Metadata = { title: "Channels" };

export default async function ChannelsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const alerting = await loadAlerting(await pageContext(searchParams));
  const { scope, project, rules, channels } = alerting;
  const isAdmin = hasRole(scope.role, "admin");
  const add = (
    <Button variant="primary">
      <Plus />
      Add a channel
    </Button>
  );
  // The dialog stays in the header: it must outlive the empty state, to show the first webhook's secret.
  return (
    <AlertsFrame alerting={alerting} tab="Channels" actions={isAdmin && <ChannelDialog trigger={add} rules={rules} />}>
      {channels.length > 0 ? (
        <ChannelList project={project} role={scope.role} channels={channels} rules={rules} />
      ) : (
        <EmptyState icon={<Send />} title="No channels yet">
          Alerts, and new or reopened issues, can go to a signed webhook, Slack, PagerDuty, email, Discord or Teams.
          {!isAdmin && " An admin of this project can add one."}
        </EmptyState>
      )}
    </AlertsFrame>
  );
}
