import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { hasRole, type Role } from "@/lib/access/roles";
import { CHANNEL_KINDS } from "@/lib/alerts/channel-kinds";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { formatCount } from "@/lib/base/format";
import { ISSUE_EVENTS } from "@/lib/issues/types";
import { href } from "@/lib/model/links";
import { ChannelDialog } from "./channel-dialog";
import { CHANNEL_ICONS } from "./channel-icons";
import { TestChannel } from "./test-channel";

interface ChannelListProps {
  project: string;
  role: Role;
  channels: Channel[];
  rules: Rule[];
}

function ChannelRow({
  project,
  role,
  rules,
  channel,
}: Omit<ChannelListProps, "channels"> & { channel: Channel }): ReactNode {
  const { id, type, name, target, enabled, health, last_error, last_delivered_at } = channel;
  const Icon = CHANNEL_ICONS[CHANNEL_KINDS[type].icon];
  const users = rules.filter(({ channel_ids }) => channel_ids.includes(id)).length;
  const events = ISSUE_EVENTS.filter((event) => channel.issue_events.includes(event));
  const uses = [users > 0 && formatCount(users, "rule"), events.length > 0 && `Issues: ${events.join(", ")}`];
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-3 gap-y-2 px-3.5 py-3 md:grid-cols-[auto_minmax(0,1fr)_auto]">
      <span className="grid size-9 place-items-center self-start rounded-md border bg-surface text-muted *:size-4!">
        <Icon />
      </span>
      <div className="wrap-anywhere min-w-0">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{name}</span>
          {health === "failing" && <Badge tone="danger">Failing</Badge>}
          {health === "unreadable" && <Badge tone="danger">Unreadable</Badge>}
          {enabled && channel.held_since && <Badge tone="warning">Held</Badge>}
          {!enabled && <Badge>Turned off</Badge>}
        </div>
        <p className="text-muted text-xs/5">
          {CHANNEL_KINDS[type].label} to {target} · {uses.filter(Boolean).join(" · ") || "No rule uses it"} ·{" "}
          <Link
            href={href("/alerts/deliveries", project, {}, { channel_id: id })}
            className="underline decoration-line-strong underline-offset-3 hover:text-ink"
          >
            {last_delivered_at ? (
              <>
                Last delivered <Timestamp time={new Date(last_delivered_at)} show="age" />
              </>
            ) : (
              "Nothing delivered yet"
            )}
          </Link>
        </p>
        {last_error && <p className="text-danger text-xs/5">{last_error}.</p>}
      </div>
      <div className="flex flex-wrap items-center gap-1 empty:hidden max-md:col-start-2">
        {hasRole(role, "member") && <TestChannel id={id} name={name} />}
        {hasRole(role, "admin") && (
          <>
            <ChannelDialog
              channel={channel}
              trigger={
                <Button variant="ghost" size="sm" aria-label={`Edit ${name}`}>
                  Edit
                </Button>
              }
            />
            <ConfirmButton label="Delete" subject={name} path={`/api/v1/channels/${id}`}>
              Its deliveries go with it{users > 0 && `, and ${formatCount(users, "rule")} will stop notifying it`}.
              {CHANNEL_KINDS[type].opensPages && " The pages that it has open are closed."}
            </ConfirmButton>
          </>
        )}
      </div>
    </li>
  );
}

export function ChannelList({ channels, ...context }: ChannelListProps): ReactNode {
  return (
    <ul aria-label="Channels" className="divide-y rounded-lg border">
      {channels.map((channel) => (
        <ChannelRow key={channel.id} channel={channel} {...context} />
      ))}
    </ul>
  );
}
