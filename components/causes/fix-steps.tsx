import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import type { Language } from "@/lib/causes/apis";
import { howTo } from "@/lib/causes/how-to";
import type { Stack } from "@/lib/causes/stack";
import type { Fix, SnippetValues } from "@/lib/causes/types";
import { InLanguage } from "./language";
import { PROSE, Prose, ProviderNote } from "./prose";

interface Reader {
  stack: Stack;
  values: SnippetValues;
}

function HowTo({ fix, withCode, stack, values }: Reader & { fix: Fix; withCode: boolean }): ReactNode {
  const block = (language: Language): ReactNode => {
    const { code } = howTo(fix, { ...stack, language }, values);
    return code && <CodeBlock code={code.text} language={code.language} title={code.title} />;
  };
  const { label, note, code } = howTo(fix, stack, values);
  return (
    <>
      <ProviderNote provider={label} text={note} />
      {withCode && code && <InLanguage typescript={block("typescript")} python={block("python")} />}
    </>
  );
}

interface FixStepsProps extends Reader {
  fixes: Fix[];
  /** The id of the fix that the evidence points to. */
  fitting?: string;
  withCode?: boolean;
}

export function FixSteps({ fixes, fitting, withCode = true, ...reader }: FixStepsProps): ReactNode {
  return (
    <ol className="mt-2 flex flex-col gap-7">
      {fixes.map((fix, index) => (
        <li key={fix.id} id={fix.id} className="grid scroll-mt-16 grid-cols-[1.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
          <span className="grid size-6 place-items-center rounded-full border bg-surface font-medium text-muted text-xs tabular-nums">
            {index + 1}
          </span>
          <div className="flex flex-wrap items-center gap-x-2.5">
            <h3 className="font-semibold text-base/6">{fix.title}</h3>
            {fix.id === fitting && <Badge tone="accent">Fits your calls</Badge>}
          </div>
          <div className="col-span-2 flex flex-col gap-3 sm:col-span-1 sm:col-start-2">
            <p className={PROSE}>
              <Prose text={fix.body} />
            </p>
            <HowTo fix={fix} withCode={withCode} {...reader} />
          </div>
        </li>
      ))}
    </ol>
  );
}
