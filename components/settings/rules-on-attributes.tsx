import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { ruleHref } from "@/lib/alerts/links";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { attributesNeeded } from "@/lib/alerts/scope";
import type { Project } from "@/lib/model/project";

/** Taking an attribute away is never refused, since privacy may ask for it. So this says which rules that blinds. */
export function RulesOnAttributes({ project, rules }: { project: Project; rules: Rule[] }): ReactNode {
  const needs = rules
    .filter(({ enabled }) => enabled)
    .flatMap((rule) => attributesNeeded(rule, project).map((need) => ({ rule, ...need })));
  if (needs.length === 0) return null;
  return (
    <Notice tone={needs.some(({ isLost }) => isLost) ? "warning" : "neutral"} className="max-w-xl">
      <ul aria-label="Rules that need an attribute">
        {needs.map(({ rule, key, as, isLost }) => (
          <li key={`${rule.id} ${as} ${key}`}>
            The rule{" "}
            <Link href={ruleHref(project.slug, rule.id)} className="link">
              {rule.name}
            </Link>{" "}
            {isLost ? `cannot be measured, since ${key} is not ${as}.` : `needs ${key} to stay ${as}.`}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
