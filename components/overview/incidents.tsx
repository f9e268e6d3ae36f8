import { Bell, BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { IncidentList } from "@/components/incidents/incident-list";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page-layout";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";

const SHOWN = 3;

/** The project's, whatever the page is narrowed to: an open incident must not be filtered out of sight. */
export function OpenIncidents({ project, incidents }: { project: string; incidents: Incident[] }): ReactNode {
  if (incidents.length === 0) return null;
  const seeAll = (
    <Link href={href("/incidents", project)} className="link">
      {incidents.length > SHOWN ? `See ${formatCount(incidents.length, "open incident")}` : "See all incidents"}
    </Link>
  );
  return (
    <Section title="Open incidents" actions={seeAll}>
      <IncidentList project={project} incidents={incidents.slice(0, SHOWN)} />
    </Section>
  );
}

/** Having no incident is good news only where a rule could have opened one. */
export function NoIncidents({ project, watched }: { project: string; watched: boolean }): ReactNode {
  return (
    <Link
      href={href(watched ? "/incidents" : "/alerts", project)}
      className="text-faint text-sm hover:text-ink [&>svg]:mr-1 [&>svg]:inline [&>svg]:align-[-0.2em]"
    >
      {watched ? <Bell /> : <BellOff />}
      <span className="underline decoration-dotted underline-offset-3">
        {watched ? "No open incidents" : "No alert rule is watching"}
      </span>
    </Link>
  );
}
