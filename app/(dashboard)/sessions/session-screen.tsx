import { ArrowDown, ArrowUp, MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { SessionEndings } from "@/components/sessions/session-endings";
import { SessionTurns } from "@/components/sessions/session-turns";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { FollowRuns } from "@/components/waterfall/follow-run";
import { readSession } from "@/db/traces/session";
import { formatCount } from "@/lib/base/format";
import { parseFilter } from "@/lib/model/filter";
import { href, tracesHref } from "@/lib/model/links";
import { listHref } from "@/lib/traces/list-state";
import type { RequestScope } from "@/server/access/request-scope";

export async function sessionScreen(scope: RequestScope): Promise<ReactNode> {
  const { query } = scope;
  const project = scope.project.slug;
  const [id] = parseFilter(query).session;
  const currentId = query.get("trace");
  const session = id && (await readSession(scope, id, { cursor: query.get("cursor"), around: currentId }));
  if (!session) {
    return (
      <EmptyState
        icon={<MessagesSquare />}
        title={id ? "No traces in this session" : "This link names no session"}
        actions={<ButtonLink href={tracesHref(project)}>Open the traces</ButtonLink>}
      >
        {id ? `“${id}” is not in this project, or its traces have expired.` : "Open a session from one of its traces."}
      </EmptyState>
    );
  }

  const { filter, sort, page, counts } = session;
  const list = { project, filter, sort, cursor: null };
  const pageHref = (cursor: string): string => href("/sessions", project, { session: filter.session }, { cursor });
  const users = [...new Set(page.traces.flatMap(({ user }) => user ?? []))];
  const description = (
    <p className="flex flex-wrap gap-x-4 gap-y-1">
      <Link href={listHref(list)} className="link">
        {formatCount(counts.total, "trace")}
      </Link>
      {users.length === 1 && (
        <span className="wrap-anywhere">
          User{" "}
          <Link href={tracesHref(project, { user: users, time: filter.time })} className="link">
            {users[0]}
          </Link>
        </span>
      )}
    </p>
  );
  return (
    <Page width="narrow">
      <PageHeader
        back={{ href: tracesHref(project), label: "Traces" }}
        title={
          <>
            Session <span className="font-medium font-mono text-base text-muted">{id}</span>
          </>
        }
        description={description}
      />
      <div className="flex flex-col gap-3">
        <SessionEndings list={list} counted={counts.facets.ending} />
        {page.previousCursor && (
          <ButtonLink href={pageHref(page.previousCursor)} className="self-center">
            <ArrowUp />
            Earlier traces
          </ButtonLink>
        )}
        <SessionTurns list={list} traces={page.traces} currentId={currentId} />
        <FollowRuns traceIds={page.traces.flatMap(({ running, traceId }) => (running ? [traceId] : []))} />
        {page.nextCursor && (
          <ButtonLink href={pageHref(page.nextCursor)} className="self-center">
            <ArrowDown />
            Later traces
          </ButtonLink>
        )}
      </div>
    </Page>
  );
}
