import { formatCount } from "@/lib/base/format";
import { CAUSE_GUIDES } from "@/lib/causes";
import { causeHref, tracesHref } from "@/lib/model/links";
import { formatSpend } from "@/lib/prices/cost";
import { fixesFor } from "./fixes";
import { fixFilter, incidentHref, measuredFilter } from "./links";
import { escapeMarkdown } from "./markdown";
import type { Site } from "./message";
import { addsUp, formatValue } from "./metrics";
import { EVENT_LABELS, SEVERITY_LABELS } from "./names";
import type { Figures, IncidentDetail, IncidentEvent } from "./schemas/incident";
import { countedUnit } from "./scope";
import { describeLength, describeMeasurement, describeOrigin, incidentStateLabel, oneLine } from "./wording";

type Lines = (string | false | null | undefined)[];

const plain = (text: string): string => escapeMarkdown(oneLine(text));
const utc = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;

function bullets(lines: Lines): string {
  return lines.flatMap((line) => (line ? [`- ${line}`] : [])).join("\n");
}

function section(title: string, ...paragraphs: Lines): string {
  return paragraphs.some(Boolean) ? [`## ${title}`, ...paragraphs.filter(Boolean)].join("\n\n") : "";
}

function impactLines(incident: IncidentDetail, figures: Figures): Lines {
  const { total, traces, users, sessions, at_least, bad_runs, repaired, cost, unpriced_tokens } = figures;
  const [usual, unit] = [incident.explanation?.usual, countedUnit(incident)];
  const reach = [
    formatCount(traces, "trace"),
    users > 0 && formatCount(users, "user"),
    sessions > 0 && formatCount(sessions, "session"),
  ];
  return [
    plain(describeMeasurement(incident, total)) +
      (usual == null || addsUp(incident.metric) ? "" : `, usually ${plain(formatValue(incident.metric, usual, unit))}`),
    `${at_least ? "At least " : ""}${reach.filter(Boolean).join(", ")}`,
    bad_runs !== undefined && `Reached the user: ${formatCount(bad_runs, "run")}`,
    repaired > 0 && `Repaired by a retry: ${formatCount(repaired, unit)}`,
    cost !== null &&
      `${unpriced_tokens ? "At least " : ""}${plain(formatSpend({ usd: cost, estimated: !!total.weighted }))} spent on these ${unit}s, at list prices`,
  ];
}

function eventLine({ time, kind, author, text }: IncidentEvent): string {
  const detail = text && `: ${escapeMarkdown(text).replace(/\r?\n/g, "\n  ")}`;
  return `${utc(time)}, ${EVENT_LABELS[kind].toLowerCase()}${author ? ` by ${plain(author)}` : ""}${detail}`;
}

/** An incident in Markdown, as the start of a post-mortem. */
export function incidentSummary(incident: IncidentDetail, { publicUrl, project }: Site): string {
  const { id, title, severity, cause, started_at, opened_at, resolved_at, explanation, figures, timeline } = incident;
  const guide = cause && CAUSE_GUIDES[cause];
  const origin = describeOrigin(incident);
  const links = [
    `[Incident](${publicUrl + incidentHref(project, id)})`,
    figures && `[Traces](${publicUrl + tracesHref(project, measuredFilter(incident, figures.total))})`,
    cause && `[How to fix](${publicUrl + causeHref(project, cause, fixFilter(incident))})`,
  ];
  const parts = [
    `# ${plain(title)}`,
    bullets([
      `State: ${incidentStateLabel(incident)}`,
      `Severity: ${SEVERITY_LABELS[severity]}`,
      `Where: project ${project}${origin && `, ${plain(origin)}`}`,
      `Began: ${utc(started_at)}`,
      `Opened: ${utc(opened_at)}`,
      resolved_at && `${incidentStateLabel(incident)}: ${utc(resolved_at)}`,
      resolved_at && `Length: ${describeLength(incident)}`,
    ]),
    links.filter(Boolean).join(" · "),
    section("What happened", guide && `${guide.title}. ${guide.summary}`),
    section(
      "What changed",
      explanation?.rise && plain(explanation.rise),
      bullets(explanation?.findings.map(({ sentence }) => plain(sentence)) ?? []),
    ),
    section("Impact", figures && bullets(impactLines(incident, figures))),
    section(
      "How to fix it",
      cause &&
        fixesFor(cause, explanation)
          .map((fix, index) => `${index + 1}. ${plain(fix.title)}`)
          .join("\n"),
    ),
    section("Timeline", bullets(timeline.map(eventLine))),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
