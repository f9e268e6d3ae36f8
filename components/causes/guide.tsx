import { Search, X } from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page-layout";
import { API_LABELS, type Api, type Language, textFor } from "@/lib/causes/apis";
import type { CauseGuide, SnippetValues } from "@/lib/causes/types";
import { ApiControl } from "./controls";
import { FixSteps } from "./fix-steps";
import { LanguageProvider, LanguageSwitch } from "./language";
import { PROSE, Prose, ProseList, ProviderNote } from "./prose";

interface GuideProps {
  guide: CauseGuide;
  api: Api;
  language: Language;
  values: SnippetValues;
}

export function Guide({ guide, api, language, values }: GuideProps): ReactNode {
  const controls = (
    <>
      <ApiControl api={api} />
      <LanguageSwitch />
    </>
  );
  return (
    <LanguageProvider saved={language}>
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
      <Section id="fix" title="How to fix it" actions={controls}>
        <FixSteps fixes={guide.fixes} api={api} values={values} />
      </Section>
      <Section title="What not to do">
        <ProseList items={guide.avoid} icon={<X />} />
      </Section>
    </LanguageProvider>
  );
}
