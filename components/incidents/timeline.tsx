import { BellOff, Check, Eye, Flag, MessageSquare, RotateCcw, Siren, Tag, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { Fold } from "@/components/ui/fold";
import { Timestamp } from "@/components/ui/timestamp";
import { EVENT_LABELS, type EventKind } from "@/lib/alerts/names";
import type { Alert, IncidentDetail } from "@/lib/alerts/schemas/incident";
import { alertName } from "@/lib/alerts/wording";

const ICONS: Record<EventKind, ReactNode> = {
  opened: <Flag />,
  alert_fired: <Siren className="text-danger" />,
  alert_renamed: <Tag />,
  alert_resolved: <BellOff />,
  acknowledged: <Eye />,
  note: <MessageSquare />,
  resolved: <Check className="text-success" />,
  reopened: <RotateCcw />,
  closed: <BellOff />,
};

interface MomentProps {
  icon: ReactNode;
  label: string;
  time: string;
  author?: string | null;
  children?: ReactNode;
}

function Moment({ icon, label, time, author, children }: MomentProps): ReactNode {
  return (
    <li className="group relative flex gap-2.5 not-last:pb-4">
      <span className="absolute top-6 bottom-0 left-3 border-l group-last:hidden" />
      <span className="grid size-6 shrink-0 place-items-center rounded-full border bg-surface text-muted *:size-3!">
        {icon}
      </span>
      <div className="wrap-anywhere min-w-0 flex-1 pt-0.5">
        <div className="flex items-baseline justify-between gap-2">
          <span>
            <span className="font-medium">{label}</span>
            {author && <span className="text-muted"> by {author}</span>}
          </span>
          <Timestamp time={new Date(time)} className="text-faint text-xs" />
        </div>
        {children}
      </div>
    </li>
  );
}

function EventText({ kind, text, alerts }: { kind: EventKind; text: string; alerts: Alert[] }): ReactNode {
  if (kind === "note")
    return <p className="mt-1 whitespace-pre-wrap rounded-md border bg-surface px-2.5 py-1.5">{text}</p>;
  if (kind !== "alert_fired") return <p className="text-muted">{text}</p>;
  // What a rule read in its own window would pass for another rate of the incident.
  const name = alerts.map(alertName).find((one) => text.startsWith(`${one}: `));
  return (
    <Fold label={name ?? "Details"}>
      <p className="text-muted">{name ? text.slice(name.length + 2) : text}</p>
    </Fold>
  );
}

export function IncidentTimeline({
  incident: { explanation, timeline, alerts },
}: {
  incident: IncidentDetail;
}): ReactNode {
  return (
    <ol aria-label="Timeline">
      {explanation?.onset && <Moment icon={<TrendingUp />} label="The rise began" time={explanation.onset} />}
      {timeline.map(({ id, kind, time, author, text }) => (
        <Moment key={id} icon={ICONS[kind]} label={EVENT_LABELS[kind]} time={time} author={author}>
          {text && <EventText kind={kind} text={text} alerts={alerts} />}
        </Moment>
      ))}
    </ol>
  );
}
