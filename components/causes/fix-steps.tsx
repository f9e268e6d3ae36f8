import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { API_LABELS, type Api, LANGUAGE_LABELS, type Language, textFor } from "@/lib/causes/apis";
import { FRAMEWORK_GUIDES, type Framework, limitIn } from "@/lib/causes/frameworks";
import { renderSnippet } from "@/lib/causes/render-snippet";
import type { Fix, Snippet, SnippetValues } from "@/lib/causes/types";
import { InLanguage } from "./language";
import { PROSE, Prose, ProviderNote } from "./prose";

interface Reader {
  api: Api;
  framework?: Framework;
  values: SnippetValues;
}

function SnippetBlock({ snippet, api, values }: Reader & { snippet: Snippet }): ReactNode {
  const block = (language: Language): ReactNode => (
    <CodeBlock
      code={renderSnippet(snippet, api, language, values)}
      language={language}
      title={`${snippet.standalone ? "" : `${API_LABELS[snippet.api ?? api]} · `}${LANGUAGE_LABELS[language]}`}
    />
  );
  return <InLanguage typescript={block("typescript")} python={block("python")} />;
}

/** The framework's way where it has one, else the provider's. */
function HowTo({ fix, withCode, api, framework, values }: Reader & { fix: Fix; withCode: boolean }): ReactNode {
  const guide = framework && FRAMEWORK_GUIDES[framework];
  const recipe = fix.recipe && guide?.recipes[fix.recipe];
  if (!guide || !recipe) {
    return (
      <>
        <ProviderNote provider={API_LABELS[api]} text={textFor(fix.notes, api)} />
        {withCode && fix.snippet && <SnippetBlock snippet={fix.snippet} api={api} values={values} />}
      </>
    );
  }
  const [typescript, python] = (["typescript", "python"] as const).map(
    (language) =>
      recipe[language] && (
        <CodeBlock
          key={language}
          code={recipe[language](limitIn(framework, values.steps))}
          language={language}
          title={`${guide.label} · ${LANGUAGE_LABELS[language]}`}
        />
      ),
  );
  return (
    <>
      <ProviderNote provider={guide.label} text={recipe.note} />
      {withCode && <InLanguage typescript={typescript ?? python} python={python ?? typescript} />}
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
