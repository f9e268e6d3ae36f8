import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";

interface HeldDeliveriesProps {
  /** Null when only other projects are held. */
  since: Date | null;
  canResume: boolean;
  /** How many other projects are held that the reader may resume. */
  otherProjects: number;
}

function Resume({ subject, path }: { subject: string; path: string }): ReactNode {
  const trigger = (
    <Button size="sm">
      <Play />
      Resume {subject}
    </Button>
  );
  return (
    <ConfirmButton label="Resume" subject={subject} trigger={trigger} method="POST" path={path} variant="primary">
      Waiting messages go out at once. If this server is only a copy, people will be paged by it and by the live one.
    </ConfirmButton>
  );
}

export function HeldDeliveries({ since, canResume, otherProjects }: HeldDeliveriesProps): ReactNode {
  if (!since && otherProjects === 0) return null;
  return (
    <Notice tone="warning">
      {since ? (
        <p>
          <strong className="font-medium">Notifications are held,</strong> because a backup was restored{" "}
          <Timestamp time={since} show="age" />. Rules still run, but the restored channels are sent nothing.{" "}
          {canResume
            ? "Resume if this is the live server: each alert then sends only its latest message."
            : "An admin can resume them."}
        </p>
      ) : (
        <p>Notifications have been held in {formatCount(otherProjects, "other project")} since a restore.</p>
      )}
      <div className="mt-2 mb-1 flex flex-wrap items-center gap-2 empty:hidden">
        {since && canResume && <Resume subject="deliveries" path="/api/v1/deliveries/release" />}
        {otherProjects > 0 && <Resume subject="in every project" path="/api/v1/server/deliveries/release" />}
      </div>
    </Notice>
  );
}
