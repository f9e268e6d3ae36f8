import type { Signal } from "@/lib/outcome/signals";

/** LangChain's, under each sender's way of naming a step. */
const PARSER = /^(?:execute_task )?(?:Pydantic|Json|Structured)(\w{0,40})Parser(?:\.task)?$/;

/** What a step that parses a model's answer says of it. One that reads tool calls takes them as the result. */
export function parserSignal(name: string, thrown: Signal | undefined): Signal | undefined {
  const reads = PARSER.exec(name)?.[1];
  if (reads === undefined) return undefined;
  if (thrown) return thrown === "validation" ? "unparsed" : undefined;
  return reads.endsWith("Tools") ? "result" : undefined;
}
