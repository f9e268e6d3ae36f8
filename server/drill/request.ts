import { createHash } from "node:crypto";
import { asCount, asList, asObject, asText, isObject, type Json } from "@/lib/base/values";
import { asksForStream } from "./provider/stand-in";
import type { WireApi } from "./provider/wire";

export interface Tool {
  name: string;
  schema: Json;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** What the drill needs to know of a request, in any provider's format. */
export interface ModelRequest {
  api: WireApi;
  streamed: boolean;
  model?: string;
  limit?: number;
  /** Equal for a request that is sent again unchanged. */
  hash: string;
  /** The conversation and instructions, as JSON. */
  prompt: string;
  endsOnAssistant: boolean;
  /** The schema of a structured answer. It is empty where any JSON will do. */
  schema?: Json;
  /** The application's tool that the drill would call. */
  tool?: Tool;
  /** The tool that an answer must call. It is `inert` if it only carries a framework's structured output. */
  forced?: Tool & { inert: boolean };
  toolResults: ToolResult[];
}

const OUTPUT_TOOL = /^(final_result(_\w+)?|json|json_tool_call|set_model_response)$/;
const READING_TOOL = /(^|_|\b)(get|list|search|look|find|read|fetch|query|check)/i;

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

function toolsOf(body: Json): Tool[] {
  return asList(body.tools)
    .map(asObject)
    .flatMap((tool) => asList(tool.functionDeclarations ?? tool.function_declarations ?? [tool]).map(asObject))
    .map((tool) => asObject(tool.function ?? tool))
    .flatMap((tool) => {
      const schema = tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema ?? tool.parameters_json_schema;
      // The provider runs its own tools, such as web search, which have a type of their own and no schema.
      const isOwn = schema !== undefined || tool.type === undefined || tool.type === "function";
      return typeof tool.name === "string" && isOwn ? [{ name: tool.name, schema: asObject(schema) }] : [];
    });
}

function choiceOf(body: Json): { mode: string; name?: string } {
  const choice = body.tool_choice ?? at(body, "toolConfig", "functionCallingConfig");
  const mode = at(choice, "type") ?? at(choice, "mode") ?? choice;
  const name = at(choice, "name") ?? at(choice, "function", "name") ?? asList(at(choice, "allowedFunctionNames"))[0];
  return { mode: asText(mode)?.toLowerCase() ?? "auto", name: asText(name) };
}

/** Best is a tool that only reads, going by its name, and that has arguments to cut off. */
function safest(tools: Tool[]): Tool | undefined {
  const score = ({ name, schema }: Tool): number =>
    (READING_TOOL.test(name) ? 2 : 0) + Math.min(1, Object.keys(asObject(schema.properties)).length);
  return tools.toSorted((one, other) => score(other) - score(one))[0];
}

function readTools(body: Json): Pick<ModelRequest, "tool" | "forced"> {
  const { mode, name } = choiceOf(body);
  if (mode === "none") return {};
  const tools = toolsOf(body).filter((tool) => !name || tool.name === name);
  const output = tools.find((tool) => OUTPUT_TOOL.test(tool.name));
  const tool = safest(tools.filter((one) => !OUTPUT_TOOL.test(one.name)));
  if (output) return { tool, forced: { ...output, inert: true } };
  const isForced = ["required", "any", "tool", "function"].includes(mode);
  if (!isForced || !tool) return { tool };
  const last = tools.find((one) => /final|answer|respon|result|done|finish/i.test(one.name));
  return { tool, forced: { ...(last ?? tool), inert: false } };
}

function schemaOf(body: Json, prompt: string): Json | undefined {
  const { generationConfig: config } = body;
  const format =
    body.response_format ?? at(body, "text", "format") ?? at(body, "output_config", "format") ?? body.output_format;
  const schema =
    at(format, "json_schema", "schema") ??
    at(format, "schema") ??
    at(config, "responseJsonSchema") ??
    at(config, "responseSchema") ??
    (at(format, "properties") ? format : undefined);
  if (isObject(schema)) return schema;
  const wantsJson = at(format, "type") === "json_object" || at(config, "responseMimeType") === "application/json";
  return wantsJson || /\bjson\b/i.test(prompt) ? {} : undefined;
}

function resultsIn(value: unknown): ToolResult[] {
  if (Array.isArray(value)) return value.flatMap(resultsIn);
  if (!isObject(value)) return [];
  const isResult =
    value.role === "tool" || ["tool_result", "function_call_output", "function_result"].includes(String(value.type));
  const result = value.functionResponse ?? (isResult ? value : undefined);
  if (!isObject(result)) return resultsIn(value.content ?? value.parts);
  const text = textIn(result.content ?? result.output ?? result.response ?? result.result);
  const isError = result.is_error === true || at(result, "response", "error") !== undefined;
  return [{ text, isError }];
}

/** Without the keys and block types around it, which every result has. */
function textIn(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.entries(value)
    .flatMap(([key, inner]) => (key === "type" ? [] : [textIn(inner)]))
    .join(" ");
}

export function readRequest(api: WireApi, path: string, body: Json): ModelRequest {
  const turns = body.messages ?? body.input ?? body.contents;
  const prompt = JSON.stringify([body.system ?? body.instructions ?? body.systemInstruction, turns]);
  return {
    api,
    streamed: asksForStream(path, body),
    model: asText(body.model) ?? /\/(?:models?|deployments)\/([^/:]+)/.exec(path)?.[1],
    limit: asCount(
      body.max_completion_tokens ??
        body.max_tokens ??
        body.max_output_tokens ??
        at(body, "generationConfig", "maxOutputTokens"),
    ),
    hash: createHash("sha256").update(path).update(JSON.stringify(body)).digest("base64"),
    prompt,
    endsOnAssistant: at(asList(turns).at(-1), "role") === "assistant",
    schema: schemaOf(body, prompt),
    ...readTools(body),
    toolResults: resultsIn(turns),
  };
}
