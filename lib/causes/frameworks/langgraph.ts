import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const LANGGRAPH: FrameworkGuide = {
  label: "LangGraph",
  setting: { typescript: "recursionLimit", python: "recursion_limit" },
  unit: {
    perCall: 2,
    basis:
      "LangGraph counts supersteps, so it is doubled: one for the model and one for its tools. More nodes in the loop take more.",
  },
  recipes: {
    limit: {
      note: "The limit counts supersteps and not model calls. A round of model and tools takes two, and each further node in the loop one more, as do middleware's hooks before and after the model. If LangChain's `ModelCallLimitMiddleware` stopped the run, change its `run_limit` (`runLimit`), which counts calls.",
      typescript: (limit) => `const state = await graph.invoke(input, { recursionLimit: ${limit} });`,
      python: (limit) => `state = graph.invoke(inputs, {"recursion_limit": ${limit}})`,
    },
    atLimit: {
      note: "Python's prebuilt `create_react_agent` raises nothing: it answers with a fixed apology for needing more steps. `ModelCallLimitMiddleware` is silent too, unless its `exit_behavior` is `error`.",
      typescript: () => code`
        import { GraphRecursionError } from "@langchain/langgraph";

        try {
          return await graph.invoke(input, config);
        } catch (error) {
          if (!(error instanceof GraphRecursionError)) throw error;
          return reportUnfinished();
        }`,
      python: () => code`
        from langgraph.errors import GraphRecursionError

        try:
            state = graph.invoke(inputs, config)
        except GraphRecursionError:
            report_unfinished()`,
    },
    schema: {
      note: "The provider's strategy has the provider enforce the schema. An output parser only checks afterwards.",
      typescript: () => code`
        import { createAgent, providerStrategy } from "langchain";

        const agent = createAgent({ model, tools, responseFormat: providerStrategy(Answer) });
        const { structuredResponse } = await agent.invoke(input);`,
      python: () => code`
        from langchain.agents import create_agent
        from langchain.agents.structured_output import ProviderStrategy

        agent = create_agent(model, tools, response_format=ProviderStrategy(Answer, strict=True))
        answer = agent.invoke(inputs)["structured_response"]`,
    },
    badTool: {
      note: "`ToolNode` already answers an unknown tool or rejected arguments with an error message. A tool node of your own must do the same.",
    },
  },
};
