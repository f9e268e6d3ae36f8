import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { MINUTE_MS } from "@/lib/base/time";
import { href } from "@/lib/model/links";

export function FailingChannels({ project, channels }: { project: string; channels: Channel[] }): ReactNode {
  const failing = channels.filter(({ health }) => health === "failing" || health === "unreadable");
  if (failing.length === 0) return null;
  return (
    <Notice tone="danger">
      Notifications are not reaching {failing.map(({ name }) => name).join(", ")}.{" "}
      <Link href={href("/alerts/channels", project)} className="link whitespace-nowrap">
        See why
      </Link>
    </Notice>
  );
}

/** A state that is not being kept up to date must not pass for good news. */
export function StalledRules({
  rules,
  now,
  intervalSeconds,
}: {
  rules: Rule[];
  now: Date;
  intervalSeconds: number;
}): ReactNode {
  const oldest = Math.min(
    ...rules.flatMap(({ enabled, evaluated_at }) => (enabled && evaluated_at ? [Date.parse(evaluated_at)] : [])),
  );
  if (+now - oldest < 3 * intervalSeconds * 1000 + MINUTE_MS) return null;
  return (
    <Notice tone="danger">
      Rules were last evaluated <Timestamp time={new Date(oldest)} show="age" />, so their states may be out of date.
      The server's log has the cause.
    </Notice>
  );
}
