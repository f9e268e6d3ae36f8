import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";
import { ROLL_BACK } from "./shared-fixes";

export const BAD_TOOL_CALL: CauseGuide = {
  title: CAUSE_LABELS.bad_tool_call,
  summary: "The model asked for a tool that does not exist, or with arguments that were rejected.",
  happened: [
    "The tool's own code never ran. Either its name was not among those declared, or its arguments did not parse or did not fit its schema.",
    "Most frameworks send the error back and the model tries again, which costs a step and shows nowhere. Some end the run. A model may also carry on as if the tool had worked.",
  ],
  confirm: [
    "Compare the name that was asked for with the tools of that request. A name that you know from the prompt, an older release or another agent was not invented.",
    "If one tool has most of them, its schema or description is at fault. If all tools do, suspect the model.",
    "See what follows. The same tool ending well means that the model corrected itself.",
  ],
  fixes: [
    {
      id: "strict-tools",
      title: "Declare tools with strict schemas, and describe each argument",
      body: "The provider then writes only arguments that fit. Use enums for closed sets, give an example of each id and date format, and let an argument be null where the model may not know it.",
      notes: {
        openai:
          "Set `strict: true` on the function. Every property must then be required, and `additionalProperties` false.",
        anthropic: "Set `strict: true` on the tool.",
        gemini: "Set `toolConfig.functionCallingConfig.mode` to `VALIDATED`.",
        bedrock: "Set `strict: true` in the `toolSpec`, where the model supports it.",
      },
    },
    {
      id: "match-names",
      title: "If the tool does not exist, make the prompt and the list of tools agree",
      body: "Search the prompt and its examples for the name. Stored conversations keep calls to tools that you have since renamed, and a handoff brings along another agent's. If the model keeps asking for a tool that you never had, it may need one.",
    },
    {
      id: "return-error",
      title: "Send the error back to the model, and let the run go on",
      body: "Name the tools that exist, or the argument that was wrong. One more step usually repairs the call.",
      recipe: "badTool",
      snippet: {
        typescript: (sdk) => code`
        const results = [];
        for (const call of calls) {
          try {
            // Throws for an unknown name, and for arguments that fail the tool's schema.
            const output = await checkAndRun(${sdk.tools.name}, ${sdk.tools.input});
            results.push(${sdk.tools.result});
          } catch (error) {
            const problem = explain(error); // such as "No such tool. Use search or get_order."
            results.push(${sdk.tools.failure});
          }
        }
        ${sdk.reply.keep}
        ${sdk.tools.send}`,
        python: (sdk) => code`
        results = []
        for call in calls:
            try:
                # Raises for an unknown name, and for arguments that fail the tool's schema.
                output = check_and_run(${sdk.tools.name}, ${sdk.tools.input})
                results.append(${sdk.tools.result})
            except (KeyError, ValueError) as error:
                problem = explain(error)  # such as "No such tool. Use search or get_order."
                results.append(${sdk.tools.failure})
        ${sdk.reply.keep}
        ${sdk.tools.send}`,
      },
    },
    ROLL_BACK,
  ],
  avoid: [
    "Don't run the tool with the nearest name, or fill in missing arguments. A guess can change the wrong thing.",
    "Don't drop the call without a result. Providers reject a history in which a call has none.",
    "Don't loosen the schema until everything passes. The failure only moves into the tool.",
  ],
  related: ["tool_error", "tool_loop", "invalid_output"],
};
