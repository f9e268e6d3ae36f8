import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ApiProblem, toProblem } from "../api/problem";
import { getRuntime } from "../runtime/runtime";
import { paragraphs, sentence } from "./markdown";
import { otherProjects } from "./no-traffic";
import { type Arguments, type Asker, Question } from "./question";

export type Tool = (server: McpServer, asker: Asker) => void;

export const filterArgument = z.string().optional().describe("As in how_runs_end");

/** Checked without a pattern in the schema, which every client would pay tokens for. */
export function idArgument(digits: number): z.ZodType<string> {
  const isId = (id: string): boolean => id.length === digits && /^[0-9a-f]+$/.test(id);
  return z.string().toLowerCase().refine(isId, `must be ${digits} hex digits`);
}

interface Definition<Shape> {
  name: string;
  description: string;
  /** Besides `project`. */
  input: Shape;
}

/** An error may quote an argument, which may have been copied from a sender's text. */
async function refusal(question: Question, error: unknown): Promise<string> {
  const text = `Refused: ${sentence(toProblem(error, getRuntime().log).message)}`;
  const isMissing = error instanceof ApiProblem && error.status === 404;
  return paragraphs(text, isMissing && (await otherProjects(question).catch(() => "")));
}

/** A read-only tool that answers in Markdown, or with the API's own error. */
export function tool<Shape extends z.ZodRawShape>(
  { name, description, input }: Definition<Shape>,
  answer: (question: Question, args: z.infer<z.ZodObject<Shape>>) => Promise<string>,
): Tool {
  const shape: z.ZodRawShape = { ...input, project: z.string().optional() };
  const advice = "filter" in shape ? ' Filters and times go in filter, as in "service=api&range=7d".' : "";
  const unknown = `Unknown argument. Use: ${Object.keys(shape).join(", ")}.${advice}`;
  const inputSchema = z.strictObject(shape, { error: ({ code }) => (code === "unrecognized_keys" ? unknown : null) });
  const config = { description, inputSchema, annotations: { readOnlyHint: true, openWorldHint: false } };
  return (server, asker) => {
    server.registerTool(name, config, async (args): Promise<CallToolResult> => {
      const question = new Question(asker, name, args as Arguments);
      try {
        return { content: [{ type: "text", text: await answer(question, args as z.infer<z.ZodObject<Shape>>) }] };
      } catch (error) {
        return { content: [{ type: "text", text: await refusal(question, error) }], isError: true };
      }
    });
  };
}
