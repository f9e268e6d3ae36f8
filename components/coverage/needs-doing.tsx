import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-layout";
import { formatCount, formatNumber } from "@/lib/base/format";
import { hasFaultyInput, type SenderGap, senderGaps } from "@/lib/coverage/gaps";
import type { ServiceSender } from "@/lib/coverage/report";
import { tracesHref } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import type { RunCounts } from "@/lib/model/runs";
import { UNKNOWN_ENDINGS, UNKNOWN_OUTCOMES, unknownRuns } from "@/lib/model/unknown";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { CoverageProps } from "./coverage-summary";
import { FastClocks } from "./fast-clocks";
import { Overflows } from "./overflows";
import { ServicesWithoutCalls } from "./sender-card";
import { UnusedInput } from "./unused-input";

const MOST_NAMED = 3;
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

function Need({
  isUrgent = false,
  problem,
  children,
}: {
  isUrgent?: boolean;
  problem: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Notice tone={isUrgent ? "warning" : "neutral"}>
      <h3 className="font-medium">{problem}</h3>
      <p className="max-w-[100ch] text-muted">{children}</p>
    </Notice>
  );
}

function servicesOf(sources: ServiceSender[]): string {
  const named = sources.slice(0, MOST_NAMED).map(({ service }) => service ?? "an unnamed service");
  return named.join(", ") + (sources.length > MOST_NAMED ? ` and ${sources.length - MOST_NAMED} more` : "");
}

function Unreported({ project, filter, gap }: CoverageProps & { gap: SenderGap }): ReactNode {
  const { sender, profile, sources, notReported, notReportedStreams } = gap;
  if (notReported === 0) return null;
  const noun = notReportedStreams === notReported ? "streamed call" : "call";
  const problem = (
    <>
      No outcome on{" "}
      <Link href={tracesHref(project, { ...filter, sender: [sender], outcome: UNKNOWN_OUTCOMES })} className="link">
        {formatCount(notReported, noun)}
      </Link>
      {notReportedStreams > 0 && noun === "call" && ` (${formatNumber(notReportedStreams)} streamed)`}
      {` from ${servicesOf(sources.filter((one) => one.notReported > 0))}, through ${profile.name}`}
    </>
  );
  return (
    <Need isUrgent={sources.some((one) => manyUnreported(one.notReported, one.calls))} problem={problem}>
      <Prose text={profile.unreported} />
    </Need>
  );
}

function NeverRevealed({ gap: { profile, sources, hidden } }: { gap: SenderGap }): ReactNode {
  if (hidden.length === 0) return null;
  const outcomes = EITHER.format(hidden.map(({ outcome }) => OUTCOME_INFO[outcome].label));
  return (
    <Need problem={`${outcomes} cannot be seen in ${servicesOf(sources)}, through ${profile.name}`}>
      <Prose text={[...new Set(hidden.map(({ fix }) => fix))].join(" ")} />
    </Need>
  );
}

function UnknownRuns({ project, filter, runs }: CoverageProps & { runs: RunCounts }): ReactNode {
  const unknown = unknownRuns(runs.endings);
  if (unknown === 0) return null;
  const problem = (
    <>
      The spans do not say whether{" "}
      <Link href={tracesHref(project, { ...filter, ending: UNKNOWN_ENDINGS })} className="link">
        {formatNumber(unknown)} of {formatCount(runs.runs, "finished run")}
      </Link>{" "}
      gave an answer
    </>
  );
  return (
    <Need isUrgent={manyUnreported(unknown, runs.runs)} problem={problem}>
      A run's ending is unknown when its last call has no outcome, or its framework leaves the ending out. State it with
      the attribute <Code>lastword.ending</Code> on any open span of the run. Inside an agent of the Lastword SDK, call{" "}
      <Code>set_ending</Code> in Python or <Code>setEnding</Code> in Node.
    </Need>
  );
}

/** Each gap that was met in the range, with its fix. Without calls, the lack of gaps says nothing. */
export function NeedsDoing({ runs, ...shown }: CoverageProps & { runs: RunCounts }): ReactNode {
  const { report } = shown;
  const gaps = senderGaps(report);
  const isSilent = report.calls === 0 && report.servicesWithoutCalls.length > 0;
  if (gaps.length === 0 && !hasFaultyInput(report) && unknownRuns(runs.endings) === 0 && !isSilent) {
    return (
      report.calls > 0 && (
        <Notice tone="success">
          <h2 className="font-medium">Nothing needs doing</h2>
          <p className="text-muted">
            Every call reported an outcome, and nothing was rejected. Your senders, below, may still miss some cases.
          </p>
        </Notice>
      )
    );
  }
  return (
    <Section id="needs-doing" title="What needs doing">
      {isSilent && <ServicesWithoutCalls {...shown} />}
      {gaps.map((gap) => (
        <Unreported key={gap.sender} {...shown} gap={gap} />
      ))}
      <UnknownRuns {...shown} runs={runs} />
      <Overflows {...shown} />
      <FastClocks {...shown} />
      <UnusedInput {...shown} />
      {gaps.map((gap) => (
        <NeverRevealed key={gap.sender} gap={gap} />
      ))}
    </Section>
  );
}
