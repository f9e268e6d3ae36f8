import type { ReactNode } from "react";
import { FailingChannels, StalledRules } from "@/components/alerts/alerting-trouble";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { LinkTabs } from "@/components/ui/tabs";
import { listRules } from "@/db/alerts/rules";
import { listSilences } from "@/db/alerts/silences";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { ShownRule } from "@/lib/alerts/schemas/rule";
import type { Silence } from "@/lib/alerts/schemas/silence";
import { href } from "@/lib/model/links";
import type { RequestScope } from "@/server/access/request-scope";
import { listChannels } from "@/server/alerts/channels";
import { showRules } from "@/server/alerts/overflow";
import { getRuntime } from "@/server/runtime/runtime";
import { HoldNotice } from "./hold-notice";

export interface Alerting {
  scope: RequestScope;
  project: string;
  rules: ShownRule[];
  channels: Channel[];
  silences: Silence[];
}

export async function loadAlerting(scope: RequestScope): Promise<Alerting> {
  const [rules, channels, silences] = await Promise.all([
    listRules(scope).then((stored) => showRules(scope, stored)),
    listChannels(scope, getRuntime().settings),
    listSilences(scope),
  ]);
  return { scope, project: scope.project.slug, rules, channels, silences };
}

interface FrameProps {
  alerting: Alerting;
  tab: "Incidents" | "Rules" | "Channels" | "Deliveries" | "Silences";
  actions?: ReactNode;
  children: ReactNode;
}

/** What the pages under Alerts share. */
export function AlertsFrame({ alerting, tab, actions, children }: FrameProps): ReactNode {
  const { scope, project, rules, channels, silences } = alerting;
  const tabs = [
    { name: "Incidents", path: "/incidents", count: 0 },
    { name: "Rules", path: "/alerts", count: rules.length },
    { name: "Channels", path: "/alerts/channels", count: channels.length },
    { name: "Deliveries", path: "/alerts/deliveries", count: 0 },
    { name: "Silences", path: "/alerts/silences", count: silences.length },
  ].map(({ name, path, count }) => ({
    href: href(path, project),
    current: name === tab,
    label: (
      <>
        {name}
        {count > 0 && <span className="font-normal text-faint tabular-nums">{count}</span>}
      </>
    ),
  }));
  return (
    <Page>
      <div className="flex flex-col gap-4">
        <div className="min-h-8">
          <PageHeader title="Alerts" actions={actions} />
        </div>
        <LinkTabs label="Alerts" tabs={tabs} />
        <HoldNotice scope={scope} channels={channels} />
        <StalledRules rules={rules} now={scope.now} intervalSeconds={getRuntime().settings.alertIntervalSeconds} />
        {tab !== "Channels" && <FailingChannels project={project} channels={channels} />}
        {children}
      </div>
    </Page>
  );
}
