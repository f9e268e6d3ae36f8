import { Search, X } from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page-layout";
import { API_LABELS, type Api, type Language, textFor } from "@/lib/causes/apis";
import { fittedFirst } from "@/lib/causes/fit/fitted-cause";
import type { Fit } from "@/lib/causes/fit/types";
import type { CauseGuide, SnippetValues } from "@/lib/causes/types";
import { ApiControl } from "./controls";
import { FixSteps } from "./fix-steps";
import { LanguageProvider, LanguageSwitch } from "./language";
import { PROSE, Prose, ProseList, ProviderNote } from "./prose";

interface GuideProps {
  guide: CauseGuide;
  /** What the reader's calls say. With it, the fixes come first, led by those that fit. */
  fit?: Fit;
  api: Api;
  language: Language;
  values: SnippetValues;
}

export function Guide({ guide, fit, api, language, values }: GuideProps): ReactNode {
  const controls = (
    <>
      <ApiControl api={api} />
      <LanguageSwitch />
    </>
  );
  const fixes = (
    <Section id="fix" title="How to fix it" actions={controls}>
      <FixSteps
        fixes={fit ? fittedFirst(guide.fixes, fit) : guide.fixes}
        fitting={fit?.diagnoses[0].fix}
        api={api}
        values={values}
      />
    </Section>
  );
  return (
    <LanguageProvider saved={language}>
      {fit && fixes}
      <Section title="What happened">
        {guide.happened.map((text) => (
          <p key={text} className={PROSE}>
            <Prose text={text} />
          </p>
        ))}
        <ProviderNote provider={API_LABELS[api]} text={textFor(guide.signals, api)} />
      </Section>
      <Section title="How to confirm it">
        <ProseList items={guide.confirm} icon={<Search />} />
      </Section>
      {!fit && fixes}
      <Section title="What not to do">
        <ProseList items={guide.avoid} icon={<X />} />
      </Section>
    </LanguageProvider>
  );
}
