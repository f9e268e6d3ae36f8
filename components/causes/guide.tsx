import { Search, X } from "lucide-react";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Section } from "@/components/ui/page-layout";
import { API_LABELS, APIS, LIBRARIES, LIBRARY_LABELS, textFor } from "@/lib/causes/apis";
import { fittedFirst } from "@/lib/causes/fit/fitted-cause";
import type { Fit } from "@/lib/causes/fit/types";
import { FRAMEWORK_GUIDES, FRAMEWORKS, NO_FRAMEWORK } from "@/lib/causes/frameworks";
import { libraryOf } from "@/lib/causes/sdks";
import type { Stack } from "@/lib/causes/stack";
import type { CauseGuide, SnippetValues } from "@/lib/causes/types";
import { ParamControl } from "./controls";
import { FixSteps } from "./fix-steps";
import { LanguageSwitch } from "./language";
import { PROSE, Prose, ProseList, ProviderNote } from "./prose";

const API_OPTIONS = APIS.map((key) => [key, API_LABELS[key]] as const);
const FRAMEWORK_OPTIONS = [
  [NO_FRAMEWORK, "No framework"] as const,
  ...FRAMEWORKS.map((key) => [key, FRAMEWORK_GUIDES[key].label] as const),
];
/** Where no step is about the agent's loop, only the frameworks that make the calls themselves have code of their own. */
const LIBRARY_OPTIONS = [
  [NO_FRAMEWORK, "Provider's client"] as const,
  ...LIBRARIES.map((key) => [key, LIBRARY_LABELS[key]] as const),
];

interface GuideProps {
  guide: CauseGuide;
  /** What the reader's calls say. With it, the fixes come first, led by those that fit. */
  fit?: Fit;
  stack: Stack;
  values: SnippetValues;
  /** The command that rehearses this ending. */
  drill?: string;
}

export function Guide({ guide, fit, stack, values, drill }: GuideProps): ReactNode {
  const { api, framework } = stack;
  const ofAgents = guide.fixes.some(({ recipe }) => recipe);
  const controls = (
    <div className="flex min-w-0 flex-wrap gap-2">
      <ParamControl
        name="framework"
        label="Framework"
        value={(ofAgents ? framework : libraryOf(stack)) ?? NO_FRAMEWORK}
        options={ofAgents ? FRAMEWORK_OPTIONS : LIBRARY_OPTIONS}
      />
      <ParamControl name="api" label="Provider" value={api} options={API_OPTIONS} />
      <LanguageSwitch />
    </div>
  );
  const fixes = (
    <Section id="fix" title="How to fix it" actions={controls}>
      <FixSteps
        fixes={fit ? fittedFirst(guide.fixes, fit) : guide.fixes}
        fitting={fit?.diagnoses[0].fix}
        stack={stack}
        values={values}
      />
    </Section>
  );
  return (
    <>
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
      {drill && (
        <Section title="How to test the fix">
          <p className={PROSE}>
            <Code>{drill}</Code> runs your application against a stand-in provider that ends its call this way, and says
            what the application did. It needs no key.
            {drill.includes("--tools") && " Your real tools will run."}
          </p>
        </Section>
      )}
      <Section title="What not to do">
        <ProseList items={guide.avoid} icon={<X />} />
      </Section>
    </>
  );
}
