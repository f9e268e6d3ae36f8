import type { ReactNode } from "react";
import { EndingIcon, endingColor } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { formatCompact, formatCount, formatNumber } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import { totalOf } from "@/lib/model/rates";
import { ENDING_INFO } from "@/lib/outcome/endings";
import type { Answer, EndingCount, Running } from "@/lib/overview/answer";
import { sumOf } from "@/lib/stats/lists";
import { formatShare, weightsOf } from "@/lib/stats/proportion";
import { weightOf } from "@/lib/stats/weights";
import { CountLink, type CountScope } from "./count-link";
import { Trend, type TrendScope } from "./trend";

interface AnswerProps extends TrendScope {
  answer: Answer;
  running: Running;
}

function Headline({ answer: { runs, answered, shares, isUnknown }, project, filter }: AnswerProps): ReactNode {
  if (runs === 0) return "No run has finished in this range";
  const all = (
    <CountLink project={project} filter={filter} only={{ ending: ["any"] }} calls={runs}>
      {formatCount(runs, "run")}
    </CountLink>
  );
  if (isUnknown) return <>It is not known whether {all} got an answer</>;
  return (
    <>
      <CountLink project={project} filter={filter} only={{ ending: ["answered"] }} calls={answered}>
        {formatShare(shares.answered)}
      </CountLink>{" "}
      of {all} {runs === 1 ? "was" : "were"} answered
    </>
  );
}

/** What is not known is left as the empty track. */
function EndingsBar({ answer: { shares, bad, meant, open } }: AnswerProps): ReactNode {
  const part = (key: string, count: number, background: string): ReactNode =>
    count > 0 && <div key={key} className="min-w-1" style={{ flex: count, background }} />;
  return (
    <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-full bg-ink/8">
      {part("answered", weightsOf(shares.answered).bad, "color-mix(in srgb, var(--color-success) 55%, transparent)")}
      {bad.map((one) => part(one.ending, weightOf(one), endingColor(one.ending)))}
      {part("meant", sumOf(meant, weightOf), "var(--color-faint)")}
      {part("open", sumOf(open, weightOf), "transparent")}
    </div>
  );
}

function Endings({ label, counts, ...place }: CountScope & { label: string; counts: EndingCount[] }): ReactNode {
  return (
    <ul aria-label={label} className="flex flex-wrap gap-x-4 gap-y-1">
      {counts.map(({ ending, count }) => (
        <li key={ending}>
          <CountLink {...place} only={{ ending: [ending] }} calls={count} className="flex items-center gap-1.5">
            <EndingIcon ending={ending} />
            {ENDING_INFO[ending].label} <span className="font-semibold">{formatCompact(count)}</span>
          </CountLink>
        </li>
      ))}
    </ul>
  );
}

function Aside({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-3 text-muted text-xs/5">
      <span className="w-20 shrink-0 text-faint">{label}</span>
      <div className="flex min-w-0 flex-wrap gap-x-4 gap-y-1">{children}</div>
    </div>
  );
}

/** What the callers were left with. */
export function RunAnswer(props: AnswerProps): ReactNode {
  const { answer, running, listedBefore, ...place } = props;
  const { runs, bad, meant, open, trend, before } = answer;
  const badRuns = totalOf(bad);
  return (
    <section aria-label="How runs ended" className="flex min-w-0 flex-col gap-3">
      <h2 className="text-balance font-semibold text-base/8">
        <Headline {...props} />
      </h2>
      {runs > 0 && <EndingsBar {...props} />}
      {badRuns > 0 && (
        <div className="flex flex-col gap-1.5">
          <div className="flex flex-wrap items-center gap-x-3">
            <CountLink {...place} only={{ ending: ["bad"] }} calls={badRuns} className="font-medium text-base">
              {formatNumber(badRuns)} ended badly ({formatShare(answer.shares.bad)})
            </CountLink>
            <Trend {...place} listedBefore={listedBefore} trend={trend} before={before} only={{ ending: ["bad"] }} />
          </div>
          <Endings {...place} label="Bad endings of runs" counts={bad} />
        </div>
      )}
      {runs > 0 && badRuns === 0 && !answer.isUnknown && (
        <p className="text-base text-muted">
          {open.length > 0 ? "None is known to have ended badly." : "None ended badly."}
        </p>
      )}
      <div className="flex flex-col gap-1 empty:hidden">
        {meant.length > 0 && (
          <Aside label="On purpose">
            <Endings {...place} label="Stopped on purpose" counts={meant} />
          </Aside>
        )}
        {open.length > 0 && (
          <Aside label="Not known">
            <Endings {...place} label="Not known" counts={open} />
            <Link href={href("/coverage", place.project, place.filter)} className="link">
              See why
            </Link>
          </Aside>
        )}
        {running.count > 0 && (
          <Aside label="Running">
            {`${running.atLeast ? "At least " : ""}${formatCount(running.count, "run")}, not counted until finished`}
          </Aside>
        )}
      </div>
    </section>
  );
}
