import { Bell, BellOff, Siren } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { incidentHref } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { formatCount } from "@/lib/base/format";
import { termsOf } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import type { CountScope } from "./count-link";

/** The project's, whatever the page is narrowed to: an open incident must not be filtered out of sight. */
export function OpenIncidents({ project, filter, incidents }: CountScope & { incidents: Incident[] }): ReactNode {
  const sole = incidents.length === 1 ? incidents[0] : undefined;
  const where = termsOf(filter).length > 0 ? " in the whole project" : "";
  return (
    <Link
      href={sole ? incidentHref(project, sole.id) : href("/incidents", project)}
      className="wrap-anywhere line-clamp-1 text-ink text-sm hover:underline"
    >
      <Siren className="mr-1.5 inline align-[-0.15em] text-danger" />
      <span className="font-medium">{`${formatCount(incidents.length, "open incident")}${where}: `}</span>
      {incidents.map(({ title }) => title).join(", ")}
    </Link>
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
