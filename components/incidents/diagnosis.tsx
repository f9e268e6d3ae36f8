import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { PROSE, Prose } from "@/components/causes/prose";
import { Fold } from "@/components/ui/fold";
import { Link } from "@/components/ui/link";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { Section } from "@/components/ui/page-layout";
import { fixesFor } from "@/lib/alerts/fixes";
import { fixFilter } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { countedUnit } from "@/lib/alerts/scope";
import { shortenHashes } from "@/lib/base/format";
import { CAUSE_GUIDES } from "@/lib/causes";
import { outcomeOfCause } from "@/lib/causes/groups";
import { parseFilter } from "@/lib/model/filter";
import { causeHref, tracesHref } from "@/lib/model/links";

interface DiagnosisProps {
  project: string;
  incident: Incident;
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="wrap-anywhere flex min-w-0 flex-col gap-1 p-4">
      <h2 className="text-faint text-xs">{title}</h2>
      {children}
    </section>
  );
}

function WhatChanged({ project, incident, expired }: DiagnosisProps & { expired: boolean }): ReactNode {
  const { explanation } = incident;
  if (!explanation) return <p className="text-muted">Looking for what changed…</p>;
  if (!explanation.rise && explanation.incomplete)
    return <p className="text-muted">It could not be worked out. The server's log has the cause.</p>;
  if (!explanation.rise)
    return (
      <p className="text-muted">
        No rise stands out from the {countedUnit(incident)}s before it, or there were too few to compare with.
      </p>
    );
  const [first, ...others] = explanation.findings;
  return (
    <>
      <p className="font-semibold text-lg">{shortenHashes(first?.sentence ?? "Nothing arrived with the rise.")}</p>
      <Fold label="Evidence">
        <p className="text-muted">
          {explanation.rise}{" "}
          {first && !expired && (
            <Link href={tracesHref(project, parseFilter(first.filter))} className="link whitespace-nowrap">
              See the traces
            </Link>
          )}
        </p>
        {others.map(({ sentence }) => (
          <p key={sentence} className="text-muted">
            Also: {shortenHashes(sentence)}
          </p>
        ))}
      </Fold>
    </>
  );
}

/** Why it is happening, as the first thing on the page. Latency, cost and silence have no cause of their own. */
export function IncidentDiagnosis({ project, incident, expired }: DiagnosisProps & { expired: boolean }): ReactNode {
  const { cause } = incident;
  if (!cause) return null;
  return (
    <div className="grid rounded-lg border bg-surface max-md:divide-y md:grid-cols-[minmax(0,1fr)_minmax(0,2fr)] md:divide-x">
      <Part title="What happened">
        <p className="flex items-center gap-2 font-semibold text-lg *:size-4!">
          <OutcomeIcon outcome={outcomeOfCause(cause)} />
          {CAUSE_GUIDES[cause].title}
        </p>
        <p className="text-muted">{CAUSE_GUIDES[cause].summary}</p>
      </Part>
      <Part title="What changed">
        <WhatChanged project={project} incident={incident} expired={expired} />
      </Part>
    </div>
  );
}

/** The first step in full and the others by name. Their page has the code, fitted to these calls. */
export function IncidentFixes({ project, incident }: DiagnosisProps): ReactNode {
  if (!incident.cause) return null;
  const page = causeHref(project, incident.cause, fixFilter(incident));
  const withCode = (
    <Link href={`${page}#fix`} className="inline-flex items-center gap-1 font-medium text-accent hover:underline">
      All steps, with code
      <ArrowRight />
    </Link>
  );
  return (
    <Section title="How to fix it" actions={withCode}>
      <ol className="flex flex-col gap-2.5">
        {fixesFor(incident.cause, incident.explanation).map(({ id, title, body }, index) => (
          <li key={id} className="flex gap-3">
            <span className="grid size-6 shrink-0 place-items-center rounded-full border bg-surface font-medium text-muted text-xs tabular-nums">
              {index + 1}
            </span>
            <div className="min-w-0">
              <Link href={`${page}#${id}`} className="font-medium text-base/6 underline-offset-2 hover:underline">
                {title}
              </Link>
              {index === 0 && (
                <p className={`${PROSE} text-muted`}>
                  <Prose text={body} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
