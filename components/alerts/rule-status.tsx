import { BellOff, Check, CircleAlert, CircleDashed, Clock, Pause, Siren, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { measuredFilter } from "@/lib/alerts/links";
import { DOUBT_LABELS, RULE_STATE_LABELS, type RuleState } from "@/lib/alerts/names";
import type { Rule, ShownRule } from "@/lib/alerts/schemas/rule";
import type { Silence } from "@/lib/alerts/schemas/silence";
import { countedUnit, subjectOf } from "@/lib/alerts/scope";
import { silencesOn } from "@/lib/alerts/silences";
import { judge } from "@/lib/alerts/verdict";
import { describeMeasurement } from "@/lib/alerts/wording";
import { href, tracesHref } from "@/lib/model/links";
import { valuesNoun } from "@/lib/model/overflow";

const LOOKS: Record<RuleState, { tone: Tone; icon: ReactNode }> = {
  ok: { tone: "success", icon: <Check /> },
  pending: { tone: "warning", icon: <Clock /> },
  firing: { tone: "danger", icon: <Siren /> },
  no_data: { tone: "neutral", icon: <CircleDashed /> },
  error: { tone: "danger", icon: <CircleAlert /> },
};

export function RuleStateBadge({ rule: { state, enabled } }: { rule: Pick<Rule, "state" | "enabled"> }): ReactNode {
  const { tone, icon } = enabled ? LOOKS[state] : { tone: "neutral" as const, icon: <Pause /> };
  return (
    <Badge tone={tone}>
      {icon}
      {enabled ? RULE_STATE_LABELS[state] : "Paused"}
    </Badge>
  );
}

export function SilencedBadge({ silence }: { silence?: Silence }): ReactNode {
  if (!silence) return null;
  return (
    <Badge>
      <BellOff />
      {silence.group && <span className="max-w-32 truncate">{silence.group}</span>}
      {silence.group ? "silenced" : "Silenced"} until <Timestamp time={new Date(silence.ends_at)} show="minute" />
    </Badge>
  );
}

export function RuleSilences({ rule, silences }: { rule: Rule; silences: Silence[] }): ReactNode {
  return silencesOn(silences, rule).map((silence) => <SilencedBadge key={silence.id} silence={silence} />);
}

export function RuleOverflow({ project, rule }: { project: string; rule: ShownRule }): ReactNode {
  if (rule.overflowed_fields.length === 0) return null;
  return (
    <p className="mt-0.5 flex w-full gap-1.5 text-warning">
      <TriangleAlert className="mt-[3px]" />
      <span>
        {`May miss calls: too many new ${rule.overflowed_fields.map(valuesNoun).join(" and ")} arrived in the last day. `}
        <Link href={href("/coverage", project)} className="link relative whitespace-nowrap">
          See the overflow
        </Link>
      </span>
    </p>
  );
}

function remarkOn(rule: Rule, reading: NonNullable<Rule["reading"]>): string | null {
  const doubt = reading.cannot_judge;
  if (doubt) return reading.calls > 0 || doubt !== "too_few_calls" ? DOUBT_LABELS[doubt](countedUnit(rule)) : null;
  return rule.state === "firing" && judge(rule, reading) === "good" ? "Waiting for the recovery to hold" : null;
}

/** The last measurement, as a link to its calls, and why it has not settled the matter. */
export function RuleReading({ project, rule }: { project: string; rule: Rule }): ReactNode {
  const { reading, error, enabled, evaluated_at } = rule;
  if (!enabled) return <span className="text-faint">Not evaluated while paused</span>;
  if (error) return <span className="text-danger">Cannot be measured: {error}</span>;
  if (!reading)
    return (
      <span className="text-faint">{evaluated_at ? `No ${countedUnit(rule)}s to judge` : "Not evaluated yet"}</span>
    );
  const subject = subjectOf(rule, reading.group);
  const notes = [reading.group && `Worst ${rule.group_by}: ${reading.group}`, remarkOn(rule, reading)].filter(Boolean);
  return (
    <>
      <Link
        href={tracesHref(project, measuredFilter(subject, reading))}
        className="relative tabular-nums underline decoration-line-strong underline-offset-3 hover:text-accent hover:decoration-accent"
      >
        {describeMeasurement(subject, reading)}
      </Link>
      {notes.length > 0 && <span className="block text-faint text-xs/5">{notes.join(". ")}</span>}
    </>
  );
}
