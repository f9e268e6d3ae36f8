import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { API_LABELS, type Api, LANGUAGE_LABELS, type Language, textFor } from "@/lib/causes/apis";
import { renderSnippet } from "@/lib/causes/render-snippet";
import type { Fix, Snippet, SnippetValues } from "@/lib/causes/types";
import { InLanguage } from "./language";
import { PROSE, Prose, ProviderNote } from "./prose";

interface Reader {
  api: Api;
  values: SnippetValues;
}

function SnippetBlock({ snippet, api, values }: Reader & { snippet: Snippet }): ReactNode {
  const block = (language: Language): ReactNode => (
    <CodeBlock
      code={renderSnippet(snippet, api, language, values)}
      language={language}
      title={`${API_LABELS[snippet.api ?? api]} · ${LANGUAGE_LABELS[language]}`}
    />
  );
  return <InLanguage typescript={block("typescript")} python={block("python")} />;
}

interface FixStepsProps extends Reader {
  fixes: Fix[];
  /** The id of the fix that the evidence points to. */
  fitting?: string;
}

export function FixSteps({ fixes, fitting, api, values }: FixStepsProps): ReactNode {
  return (
    <ol className="mt-2 flex flex-col gap-7">
      {fixes.map(({ id, title, body, notes, snippet }, index) => (
        <li key={id} id={id} className="grid scroll-mt-16 grid-cols-[1.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
          <span className="grid size-6 place-items-center rounded-full border bg-surface font-medium text-muted text-xs tabular-nums">
            {index + 1}
          </span>
          <div className="flex flex-wrap items-center gap-x-2.5">
            <h3 className="font-semibold text-base/6">{title}</h3>
            {id === fitting && <Badge tone="accent">Fits your calls</Badge>}
          </div>
          <div className="col-span-2 flex flex-col gap-3 sm:col-span-1 sm:col-start-2">
            <p className={PROSE}>
              <Prose text={body} />
            </p>
            <ProviderNote provider={API_LABELS[api]} text={textFor(notes, api)} />
            {snippet && <SnippetBlock snippet={snippet} api={api} values={values} />}
          </div>
        </li>
      ))}
    </ol>
  );
}
