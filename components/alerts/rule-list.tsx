import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { ruleHref } from "@/lib/alerts/links";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { ShownRule } from "@/lib/alerts/schemas/rule";
import type { Silence } from "@/lib/alerts/schemas/silence";
import { ruleSentence } from "@/lib/alerts/wording";
import { RuleOverflow, RuleReading, RuleSilences, RuleStateBadge } from "./rule-status";
import { SeverityBadge } from "./severity";

interface RuleListProps {
  project: string;
  rules: ShownRule[];
  channels: Channel[];
  silences: Silence[];
}

/** In the order they were made: a row that moved when its state changed could be missed by a click. */
export function RuleList({ project, rules, channels, silences }: RuleListProps): ReactNode {
  return (
    <ul aria-label="Rules" className="divide-y overflow-hidden rounded-lg border">
      {rules.map((rule) => {
        const names = channels
          .filter(({ id, enabled }) => enabled && rule.channel_ids.includes(id))
          .map(({ name }) => name);
        return (
          <li
            key={rule.id}
            className="relative grid gap-x-4 gap-y-1.5 px-3.5 py-3 hover:bg-hover md:grid-cols-[6.75rem_minmax(0,1fr)_18rem]"
          >
            <div className="flex max-md:absolute max-md:top-3 max-md:right-3.5">
              <RuleStateBadge rule={rule} />
            </div>
            <div className="wrap-anywhere min-w-0">
              <div className="flex flex-wrap items-center gap-x-2 gap-y-1 max-md:pr-20">
                <Link href={ruleHref(project, rule.id)} className="font-medium after:absolute after:inset-0">
                  {rule.name}
                </Link>
                <SeverityBadge severity={rule.severity} />
                <RuleSilences rule={rule} silences={silences} />
              </div>
              <p className="mt-0.5 text-muted">{ruleSentence(rule)}</p>
              <RuleOverflow project={project} rule={rule} />
            </div>
            <div className="wrap-anywhere min-w-0 md:text-right">
              <RuleReading project={project} rule={rule} />
              <p className="mt-0.5 flex items-center gap-1.5 text-faint text-xs/5 md:justify-end [&>svg]:size-3!">
                <Send />
                <span className="truncate">{names.join(", ") || "No channel"}</span>
              </p>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
