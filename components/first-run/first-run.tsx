import type { ReactNode } from "react";
import { DemoButton } from "@/components/demo/demo-button";
import { DropZone } from "@/components/import/drop-zone";
import { Code } from "@/components/ui/code";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { Page, Section } from "@/components/ui/page-layout";
import { href } from "@/lib/model/links";
import { CHIPS } from "@/lib/outcome/names";
import type { Arrivals } from "@/lib/setup/arrivals";
import { type SetupTarget, testRequest } from "@/lib/setup/snippets";
import { SetupTabs } from "./setup-tabs";
import { WaitingForCall } from "./waiting";

interface FirstRunProps {
  target: SetupTarget;
  arrivals: Arrivals;
  canCreateKey: boolean;
  canLoadDemo: boolean;
}

/** What a project shows until its first model call arrives. */
export function FirstRun({ target, arrivals, canCreateKey, canLoadDemo }: FirstRunProps): ReactNode {
  return (
    <Page width="narrow">
      <div className="flex flex-col gap-3 md:pt-4">
        <h1 className="font-semibold text-2xl tracking-tight">See how every model call ended</h1>
        <p className="max-w-[70ch] text-base text-muted">
          An answer that was truncated, blocked or empty usually comes back as HTTP 200. Send your OpenTelemetry spans
          here, and each of them gets a name and a fix.
        </p>
        <div className="flex flex-wrap gap-1.5">
          {CHIPS.map((chip) => (
            <OutcomeChip key={chip} outcome={chip} />
          ))}
        </div>
      </div>
      {canLoadDemo && (
        <div className="flex flex-wrap items-center justify-between gap-3 rounded-lg border bg-surface px-4 py-3.5">
          <div>
            <h2 className="font-semibold text-base">Look around first</h2>
            <p className="text-muted">Two days of generated traffic with an incident in it, in a project of its own.</p>
          </div>
          <DemoButton />
        </div>
      )}
      <Section
        title="Connect your application"
        description={
          <>
            Use an SDK, or point any OTLP exporter at <Code>{target.endpoint}</Code>.
          </>
        }
      >
        <WaitingForCall key={target.project} project={target.project} initial={arrivals} />
        {target.ingestKey && (
          <Notice tone="accent">
            Exporters need an ingest key.{" "}
            {canCreateKey ? (
              <Link href={href("/settings/keys", target.project)} className="link">
                Create one
              </Link>
            ) : (
              "Ask an admin of this project for one"
            )}
            , and put it in place of <Code>{target.ingestKey}</Code>.
          </Notice>
        )}
        <SetupTabs target={target} />
      </Section>
      <Section
        title="Or send a test span"
        description="One call that hit its output limit. This page notices it by itself."
      >
        <CodeBlock language="bash" code={testRequest(target)} />
      </Section>
      {canCreateKey && <DropZone project={target.project} canCreateProject={canLoadDemo} />}
    </Page>
  );
}
