/** The agent frameworks that are told apart, each by its instrumentation's scope. The keys are stored. */
const SCOPES = {
  langgraph: /lang(?:chain|graph)/,
  openai_agents: /openai[-_.]agents/,
  pydantic_ai: /pydantic[-_]ai/,
  ai_sdk: /^(?:ai|gen_ai)$/,
  mastra: /mastra/,
  crewai: /crewai/,
  google_adk: /^gcp\.vertex\.agent|google[-_]adk/,
  strands: /strands/,
  smolagents: /smolagents/,
  claude_agent: /claude[-_](?:agent|code)/,
  llamaindex: /llama[-_]?index/,
} as const satisfies Record<string, RegExp>;

export type Framework = keyof typeof SCOPES;

const FRAMEWORKS = Object.keys(SCOPES) as Framework[];
const byScope = new WeakMap<object, Framework | undefined>();

/** The spans of one scope share its object, so the table is searched once for them all. */
export function frameworkOfScope(scope: { name: string }): Framework | undefined {
  if (!byScope.has(scope)) {
    byScope.set(
      scope,
      FRAMEWORKS.find((key) => SCOPES[key].test(scope.name)),
    );
  }
  return byScope.get(scope);
}
