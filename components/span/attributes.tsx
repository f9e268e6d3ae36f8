import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { formatDuration } from "@/lib/base/format";
import type { StoredAttributes, StoredEvent } from "@/lib/spans/types";
import { DetailSection } from "./detail-section";

const RAW = "grid-cols-2! font-mono text-xs/4.5";

export function AttributeList({ title, attributes }: { title: string; attributes: StoredAttributes }): ReactNode {
  const entries = Object.entries(attributes).sort(([a], [b]) => (a < b ? -1 : 1));
  if (entries.length === 0) return null;
  return (
    <DetailSection title={title}>
      <Facts className={RAW}>
        {entries.map(([key, value]) => (
          <Fact key={key} label={key}>
            {typeof value === "string" ? value : JSON.stringify(value)}
          </Fact>
        ))}
      </Facts>
    </DetailSection>
  );
}

export function Events({ events }: { events: StoredEvent[] }): ReactNode {
  if (events.length === 0) return null;
  return (
    <DetailSection title="Events">
      <Facts className={RAW}>
        {events.map(({ name, offsetMs }, index) => (
          <Fact key={index} label={name}>
            at {formatDuration(offsetMs)}
          </Fact>
        ))}
      </Facts>
    </DetailSection>
  );
}
