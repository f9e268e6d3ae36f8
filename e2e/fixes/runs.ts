// Lists all the code that the fix steps can show. What has no case to run it through is an error.
import { CAUSE_GUIDES } from "@/lib/causes";
import { APIS, baseOf, LANGUAGES, LIBRARIES } from "@/lib/causes/apis";
import { fitCutOff } from "@/lib/causes/fit/cut-off";
import { valuesFor } from "@/lib/causes/fit/fitted-cause";
import { FRAMEWORK_GUIDES, FRAMEWORKS } from "@/lib/causes/frameworks";
import { howTo } from "@/lib/causes/how-to";
import { clientOf } from "@/lib/causes/sdks";
import type { Stack } from "@/lib/causes/stack";
import type { Fix, SnippetValues } from "@/lib/causes/types";
import { record } from "@/testing/fitted-calls";
import type { Cases, Run } from "./case";
import { SITUATIONS, type Situation } from "./models";
import { RECIPE_CASES } from "./recipe-cases";
import { SNIPPET_CASES } from "./snippet-cases";

const STEPS = 3;

const FIXES = Object.entries(CAUSE_GUIDES).flatMap(([cause, { fixes }]) =>
  fixes.map((fix) => ({ key: `${cause}/${fix.id}`, fix })),
);

/** The numbers that a page would show after such a call. */
function valuesIn([model, limit]: Situation, stack: Stack): SnippetValues {
  const cuts = limit ? [record({ model, limit, output: limit }, "truncated")] : [];
  const cutOff = fitCutOff({ cuts, calls: cuts, contextWindowOf: () => null });
  return { ...valuesFor({ cutOff }, stack), steps: STEPS };
}

function runsOf(
  key: string,
  fix: Fix,
  cases: Cases | undefined,
  setup: string,
  stack: Stack,
  values: SnippetValues,
): Run[] {
  const { code } = howTo(fix, stack, values);
  // A client that has one language shows it to readers of the other too.
  if (code?.language !== stack.language) return [];
  const { api, language, model } = stack;
  const either = (typescript: string, python: string) => (language === "python" ? python : typescript);
  const context = { ...stack, base: baseOf(api), sdk: clientOf(stack).sdk, values, either };
  const ways = cases?.(context).filter((way) => way !== false) ?? [];
  if (ways.length === 0) throw new Error(`The code of ${key} has no case for ${setup}. Add one in e2e/fixes.`);
  const importsOf = (before = "") =>
    context.sdk.imports.map((lineFor) => lineFor(before)).filter((line) => line && !code.text.includes(line));
  return ways.map((way, index) => ({
    ...way,
    title: `${key}, case ${index + 1}, ${setup} on ${api} with ${model} at ${values.present ?? "any limit"}`,
    language,
    job: {
      setup,
      api,
      model,
      limit: values.present ?? 256,
      code: [...importsOf(way.before), way.before, code.text, way.after].filter(Boolean).join("\n"),
      timeout: way.timeout,
      hurry: way.hurry,
    },
  }));
}

function snippetRuns(): Run[] {
  const snippets = new Set(FIXES.flatMap(({ fix }) => fix.snippet ?? []));
  return [...snippets].flatMap((snippet) => {
    const sharing = FIXES.filter(({ fix }) => fix.snippet === snippet);
    const { key, fix } = sharing.find((one) => one.key in SNIPPET_CASES) ?? sharing[0];
    const apis = snippet.standalone ? APIS.slice(0, 1) : snippet.api ? [snippet.api] : APIS;
    // These are written for the provider's own client whatever the framework. A library hides where Claude is hosted.
    const frameworks = snippet.api || snippet.standalone ? [undefined] : [undefined, ...LIBRARIES];
    const stacks = apis
      .flatMap((api) => frameworks.flatMap((framework) => LANGUAGES.map((language) => ({ api, framework, language }))))
      .filter(({ api, framework }) => !framework || api === baseOf(api));
    const alone = { ...fix, recipe: undefined };
    return stacks.flatMap((client) => {
      const variants = SITUATIONS[client.api].map((situation) => {
        const stack = { ...client, model: situation[0] };
        const values = valuesIn(situation, stack);
        return { stack, values, text: howTo(alone, stack, values).code?.text };
      });
      const varies = variants.some(({ text }) => text !== variants[0].text);
      return variants
        .slice(0, varies ? undefined : 1)
        .flatMap(({ stack, values }) =>
          runsOf(key, alone, SNIPPET_CASES[key], client.framework ?? "client", stack, values),
        );
    });
  });
}

function recipeRuns(): Run[] {
  return FRAMEWORKS.flatMap((framework) =>
    Object.keys(FRAMEWORK_GUIDES[framework].recipes).flatMap((recipe) =>
      LANGUAGES.flatMap((language) => {
        const stack = { api: "openai", framework, language, model: "gpt-4o" } as const;
        const [fix, cases] = [{ recipe } as Fix, RECIPE_CASES[framework]?.[recipe]];
        return runsOf(`${framework}/${recipe}`, fix, cases, `${framework}_agent`, stack, valuesIn(["gpt-4o"], stack));
      }),
    ),
  );
}

export const RUNS: Run[] = [...snippetRuns(), ...recipeRuns()];
