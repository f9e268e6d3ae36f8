import { API_LABELS, type Api, LANGUAGE_LABELS, LANGUAGES, type Language, textFor } from "./apis";
import { FRAMEWORK_GUIDES, type Framework, limitIn } from "./frameworks";
import { renderSnippet } from "./render-snippet";
import type { Fix, SnippetValues } from "./types";

/** What the reader's application is written with. */
export interface Stack {
  api: Api;
  framework?: Framework;
  language: Language;
}

export interface HowTo {
  /** The framework or provider that the note is about. */
  label: string;
  note?: string;
  /** In the other language, where a framework has only that. */
  code?: { text: string; language: Language; title: string };
}

/** The framework's way to make a fix where it has one, else the provider's. */
export function howTo(fix: Fix, { api, framework, language }: Stack, values: SnippetValues): HowTo {
  const guide = framework && FRAMEWORK_GUIDES[framework];
  const recipe = fix.recipe && guide?.recipes[fix.recipe];
  if (guide && recipe) {
    const [code] = [language, ...LANGUAGES].flatMap((one) => {
      const text = recipe[one]?.(limitIn(framework, values.steps));
      return text ? { text, language: one, title: `${guide.label} · ${LANGUAGE_LABELS[one]}` } : [];
    });
    return { label: guide.label, note: recipe.note, code };
  }
  const { snippet } = fix;
  const code = snippet && {
    text: renderSnippet(snippet, api, language, values),
    language,
    title: `${snippet.standalone ? "" : `${API_LABELS[snippet.api ?? api]} · `}${LANGUAGE_LABELS[language]}`,
  };
  return { label: API_LABELS[api], note: textFor(fix.notes, api), code };
}
