import { createCssVariablesTheme, createHighlighterCoreSync, type ThemedToken } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import json from "shiki/langs/json.mjs";
import python from "shiki/langs/python.mjs";
import bash from "shiki/langs/shellscript.mjs";
import typescript from "shiki/langs/typescript.mjs";
import yaml from "shiki/langs/yaml.mjs";

export type CodeLanguage = "typescript" | "python" | "bash" | "json" | "yaml" | "text";

const highlighter = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine(),
  langs: [typescript, python, bash, json, yaml],
  themes: [createCssVariablesTheme({ name: "lastword", variablePrefix: "--code-" })],
});

/** Lines of tokens, whose colours are the --code-* variables of the style sheet. */
export function highlight(code: string, language: CodeLanguage): ThemedToken[][] {
  // A grammar compiles on first use, which on a busy machine outlasts the time limit and leaves a line in one colour.
  return highlighter.codeToTokensBase(code, { lang: language, theme: "lastword", tokenizeTimeLimit: 0 });
}
