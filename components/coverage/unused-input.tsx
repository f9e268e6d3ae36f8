import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";
import type { Oddity } from "@/lib/coverage/report";
import { NO_VALUE } from "@/lib/model/filter";
import { traceHref } from "@/lib/model/links";
import { REJECTIONS } from "@/lib/otlp/errors";
import { describeRule } from "@/lib/outcome/field-rules";
import { STATED_PREFIX } from "@/lib/outcome/fields";
import type { CoverageProps } from "./coverage-summary";

const MOST_SERVICES = 3;

function Group({ title, hint, children }: { title: string; hint: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <section aria-label={title} className="grid gap-x-4 gap-y-2 px-4 py-3 md:grid-cols-[15rem_minmax(0,1fr)]">
      <div>
        <h3 className="font-medium">{title}</h3>
        <p className="text-faint text-xs">
          <Prose text={hint} />
        </p>
      </div>
      <ul className="flex flex-col gap-2.5">{children}</ul>
    </section>
  );
}

function Row({ count, time, children }: { count: string; time?: Date | null; children: ReactNode }): ReactNode {
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 tabular-nums md:grid-cols-[minmax(0,1fr)_7rem_6.5rem]">
      <span className="wrap-anywhere text-muted max-md:col-span-2">{children}</span>
      <span className="md:text-right">{count}</span>
      <span className="text-right text-faint">{time && <Timestamp time={time} show="age" />}</span>
    </li>
  );
}

function Origin({ project, oddity: { services, last } }: { project: string; oddity: Oddity }): ReactNode {
  const named = services.slice(0, MOST_SERVICES).map((service) => service ?? NO_VALUE);
  const more = services.length - named.length;
  return (
    <>
      {`${named.join(", ")}${more > 0 ? ` and ${more} more` : ""}. `}
      {last && (
        <Link href={traceHref(project, last.traceId, last.spanId)} className="link whitespace-nowrap">
          See an example
        </Link>
      )}
    </>
  );
}

export function UnusedInput({ project, report }: CoverageProps): ReactNode {
  return (
    <div id="unused" className="scroll-mt-16 divide-y rounded-lg border empty:hidden">
      <Group
        title="Unknown finish words"
        hint="They count as Not reported. State `lastword.finish_normalized` to give one a meaning."
      >
        {report.unknownFinishWords.map((word) => (
          <Row key={word.value} count={formatCount(word.count, "call")} time={word.last?.time}>
            <Code>{word.value}</Code> from <Origin project={project} oddity={word} />
          </Row>
        ))}
      </Group>
      <Group title="Dropped field values" hint="A stated value broke its rule. The rest of the span was kept.">
        {report.droppedFields.map((field) => (
          <Row key={field.value} count={formatCount(field.count, "span")} time={field.last?.time}>
            <Code>{STATED_PREFIX + field.value}</Code> must be <Prose text={describeRule(field.value)} />. From{" "}
            <Origin project={project} oddity={field} />
          </Row>
        ))}
      </Group>
      <Group title="Rejected spans" hint="Spans and log records that were not stored, in the whole project.">
        {report.rejections.map(({ reason, records, lastSeen }) => (
          <Row key={reason} count={formatCount(records, "record")} time={lastSeen}>
            <span className="block first-letter:uppercase">{REJECTIONS[reason]}.</span>
          </Row>
        ))}
      </Group>
    </div>
  );
}
