"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { savePreference } from "@/components/shell/preferences";
import { LANGUAGE_LABELS, LANGUAGES, type Language } from "@/lib/causes/apis";

const LanguageContext = createContext<[Language, (language: Language) => void]>(["typescript", () => {}]);

/** Follows `initial`, which changes with the calls that are explained, until the reader chooses. */
export function LanguageProvider({ initial, children }: { initial: Language; children: ReactNode }): ReactNode {
  const [chosen, choose] = useState<Language>();
  return <LanguageContext value={[chosen ?? initial, choose]}>{children}</LanguageContext>;
}

export function LanguageSwitch(): ReactNode {
  const [current, setLanguage] = use(LanguageContext);

  function choose(language: Language): void {
    setLanguage(language);
    savePreference("language", language);
  }

  return (
    <fieldset aria-label="Language" className="flex h-8 shrink-0 gap-0.5 rounded-md border bg-surface p-0.5">
      {LANGUAGES.map((language) => (
        <button
          key={language}
          type="button"
          aria-pressed={language === current}
          onClick={() => choose(language)}
          className="rounded-sm px-2.5 font-medium text-muted transition-colors hover:text-ink aria-pressed:bg-ink/8 aria-pressed:text-ink"
        >
          {LANGUAGE_LABELS[language]}
        </button>
      ))}
    </fieldset>
  );
}

/** Both versions are highlighted on the server, so that switching needs no request. */
export function InLanguage(versions: Record<Language, ReactNode>): ReactNode {
  const [language] = use(LanguageContext);
  return versions[language];
}
