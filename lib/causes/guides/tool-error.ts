import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const TOOL_ERROR: CauseGuide = {
  title: CAUSE_LABELS.tool_error,
  summary: "A tool that the model asked for ended in an error.",
  happened: [
    "The model call was fine. Either the tool's own work failed, or the model gave it arguments that it could not use, or named a tool that does not exist. What the user got depends on what your loop did next: models recover well from a failure that they are told about.",
  ],
  confirm: [
    "Open the tool's span. A failed HTTP or database span beneath it means a dependency. A failure at once, with nothing beneath, means the arguments.",
    "Check that the call before it was not truncated. If it was, the arguments were incomplete.",
    "See what follows. No further model call means that the exception ended the run. The same tool failing again and again means that the model cannot tell what to change.",
  ],
  fixes: [
    {
      id: "return-error",
      title: "Send the failure back to the model as the tool's result",
      body: "Every call needs a result, failed or not. Say what was wrong and whether another try could work, in words that are safe for the user to see, since the model may repeat them.",
      snippet: {
        typescript: (sdk) => code`
        const reply = ${sdk.ask({ tools: true })};
        const calls = ${sdk.tools.calls};
        const results = [];
        for (const call of calls) {
          try {
            const output = await runTool(${sdk.tools.name}, ${sdk.tools.input});
            results.push(${sdk.tools.result});
          } catch (error) {
            const problem = explain(error); // such as "No order has that id. Ask the customer for it."
            results.push(${sdk.tools.failure});
          }
        }
        ${sdk.reply.keep}
        if (calls.length > 0) ${sdk.tools.send}`,
        python: (sdk) => code`
        reply = ${sdk.ask({ tools: true })}
        calls = ${sdk.tools.calls}
        results = []
        for call in calls:
            try:
                output = run_tool(${sdk.tools.name}, ${sdk.tools.input})
                results.append(${sdk.tools.result})
            except Exception as error:
                problem = explain(error)  # such as "No order has that id. Ask the customer for it."
                results.append(${sdk.tools.failure})
        ${sdk.reply.keep}
        if calls:
            ${sdk.tools.send}`,
      },
    },
    {
      id: "tighten-schema",
      title: "If the arguments were wrong, tighten the schema and the description",
      body: "Use enums for closed sets, give an example of each id and date format, and say where the model should get a value from. Validate before acting, and name the offending field in the error.",
    },
    {
      id: "retry-inside",
      title: "If a dependency failed, retry inside the tool",
      body: "A second HTTP request is far cheaper than a second model turn. Give the tool its own timeout, and an idempotency key if it changes anything.",
    },
  ],
  avoid: [
    "Don't swallow the error and return nothing. The model will report that nothing was found, or that the job is done.",
    "Don't hand the model a stack trace or a raw upstream response. Either can hold secrets.",
    "Don't let the loop run without a cap on steps.",
  ],
  related: ["tool_after_cutoff", "invalid_request", "finish_error"],
};
