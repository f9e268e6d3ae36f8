import { z } from "zod";
import { formatCount } from "@/lib/base/format";
import { LANGUAGES } from "@/lib/causes/apis";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { causeHref, tracesHref } from "@/lib/model/links";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { data, joined, list, paragraphs, sentence } from "../markdown";
import { noTraffic, subject } from "../no-traffic";
import type { Replies } from "../question";
import { filterArgument, idArgument, tool } from "../tool";

type Cause = Replies["get_causes_by_cause"];

const MOST_UNFITTED = 3;

/** Its words and code are the guide's own: only numbers come from the calls. */
function steps({ title, body, note, code }: Cause["fixes"][number]): string {
  const fenced = code && `${code.title}:\n\`\`\`${code.language}\n${code.text}\n\`\`\``;
  return paragraphs(`## ${title}`, joined(" ", body, note), fenced);
}

function setting({ setting: name, from, to, lower_bound, basis }: NonNullable<Cause["suggestion"]>): string {
  return `Set \`${name}\` to ${to}${lower_bound ? " or more" : ""}${from === null ? "" : `, from ${from}`}. ${basis}`;
}

export const getFix = tool(
  {
    name: "get_fix",
    description:
      "How do I fix it? Diagnoses the matching calls, or one trace, and gives the change to make, with code.",
    input: {
      cause: z.enum(CAUSE_KEYS),
      filter: filterArgument,
      trace_id: idArgument(32).optional(),
      span_id: idArgument(16).optional(),
      language: z.enum(LANGUAGES).optional(),
    },
  },
  async (question, { cause, trace_id: trace, span_id: span, language }) => {
    const reply = await question.ask("get_causes_by_cause", { cause, trace, span, language });
    const { diagnoses, fixes, operation, suggestion } = reply;
    const empty = reply.traces === 0 && diagnoses.length === 0 && !trace && (await noTraffic(question));
    const { project } = question;
    const filter = denominatorOf(question.filter);
    const listed = tracesHref(project, { ...filter, cause: [cause] });
    const fitting =
      diagnoses.length > 0
        ? fixes.filter(({ id }) => diagnoses.some(({ fix }) => fix === id))
        : fixes.slice(0, MOST_UNFITTED);
    return paragraphs(
      empty || subject(question, reply.past_retention),
      joined(
        " ",
        `${question.link(reply.title, causeHref(project, cause, question.filter, { trace, span }))}: ${reply.summary}`,
        !trace &&
          (reply.traces > 0 || diagnoses.length === 0) &&
          `Seen in ${question.link(formatCount(reply.traces, "trace"), listed)}.`,
      ),
      list(
        `Diagnosis${operation?.name ? ` of ${data(operation.name)}` : ""}:`,
        diagnoses.map(({ title, detail }) => sentence(`${title}. ${detail}`)),
      ) || "These steps are the usual ones, not fitted to your calls.",
      suggestion && setting(suggestion),
      ...fitting.map(steps),
      list(
        "Other fixes:",
        fixes.filter((fix) => !fitting.includes(fix)).map(({ title }) => title),
      ),
      list("Avoid:", reply.avoid),
      list("Next:", [
        reply.drill && `Test the fix against a stand-in provider, in a shell: \`${reply.drill}\``,
        ...reply.other_operations.map(
          ({ name, filter: own }) =>
            `${data(name)} has it too: ${question.next("get_fix", { cause }, parseFilter(own))}`,
        ),
        "If the fix ships in a release, check that release with `compare`.",
      ]),
    );
  },
);
