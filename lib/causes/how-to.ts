import { API_LABELS, LANGUAGE_LABELS, LANGUAGES, type Language, LIBRARY_LABELS, textFor } from "./apis";
import { FRAMEWORK_GUIDES, limitIn } from "./frameworks";
import { clientOf, libraryOf } from "./sdks";
import { write } from "./sdks/writer";
import type { Stack } from "./stack";
import type { Fix, Snippet, SnippetValues } from "./types";

export interface HowTo {
  /** The framework or provider that the note is about. */
  label: string;
  note?: string;
  /** In the other language, where a framework has only that. */
  code?: { text: string; language: Language; title: string };
}

function codeOf(snippet: Snippet, stack: Stack, values: SnippetValues): HowTo["code"] {
  const own =
    snippet.api || snippet.standalone ? { ...stack, api: snippet.api ?? stack.api, framework: undefined } : stack;
  const client = clientOf(own);
  const text = write(snippet, client, values);
  const { label, language } = client;
  return text
    ? { text, language, title: `${snippet.standalone ? "" : `${label} · `}${LANGUAGE_LABELS[language]}` }
    : undefined;
}

/** The framework's way to make a fix where it has one, else the provider's. */
export function howTo(fix: Fix, stack: Stack, values: SnippetValues): HowTo {
  const { api, framework, language } = stack;
  const guide = framework && FRAMEWORK_GUIDES[framework];
  const recipe = fix.recipe && guide?.recipes[fix.recipe];
  if (guide && recipe) {
    const [code] = [language, ...LANGUAGES].flatMap((one) => {
      const text = recipe[one]?.(limitIn(framework, values.steps));
      return text ? { text, language: one, title: `${guide.label} · ${LANGUAGE_LABELS[one]}` } : [];
    });
    return { label: guide.label, note: recipe.note, code };
  }
  const code = fix.snippet && codeOf(fix.snippet, stack, values);
  const library = libraryOf(stack);
  const note = library && fix.notes?.[library];
  if (note) return { label: LIBRARY_LABELS[library], note, code };
  return { label: API_LABELS[api], note: textFor(fix.notes, api), code };
}
