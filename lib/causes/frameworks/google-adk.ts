import { code } from "../code";
import type { FrameworkGuide } from "./framework";

export const GOOGLE_ADK: FrameworkGuide = {
  label: "Google ADK",
  setting: { python: "max_llm_calls" },
  recipes: {
    limit: {
      note: "It counts the model calls of the whole invocation. The default is 500.",
      python: (limit) => code`
        from google.adk.agents.run_config import RunConfig

        events = runner.run_async(
            user_id=user_id,
            session_id=session_id,
            new_message=message,
            run_config=RunConfig(max_llm_calls=${limit}),
        )`,
    },
    atLimit: {
      python: () => code`
        from google.adk.agents.invocation_context import LlmCallsLimitExceededError

        try:
            async for event in events:
                show(event)
        except LlmCallsLimitExceededError:
            report_unfinished()`,
    },
    schema: { python: () => "agent = LlmAgent(name=name, model=model, output_schema=Answer)" },
    badTool: {
      note: "This plugin turns a tool's error into guidance for the model.",
      python: () => code`
        from google.adk.apps import App
        from google.adk.plugins import ReflectAndRetryToolPlugin

        app = App(name=name, root_agent=agent, plugins=[ReflectAndRetryToolPlugin(max_retries=2)])`,
    },
  },
};
