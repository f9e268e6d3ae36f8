import type { Snippet, SnippetValues } from "../types";
import { pythonModule } from "./imports";
import type { Client } from "./index";
import type { Ask, Sdk } from "./sdk";

/** Anthropic's clients reckon on 128,000 tokens an hour, and refuse to wait over ten minutes without a stream. */
const MOST_UNSTREAMED = 21_333;
/** Nearly every model can write this much. */
const SURE_LIMIT = 4096;

/** A client's pieces, and those that also depend on the reader's model. */
export interface Writer extends Sdk {
  /** Leaves the response in `reply`. Where the limit is a variable, `most` is its highest value. */
  getReply(ask: Ask, most?: number): string;
  /** Ends a `try` block in TypeScript, and leaves the provider's error in `error`. */
  catchError: string;
  /** What that block caught. */
  caught: string;
  isHttpError: string;
}

function writerFor({ sdk, language }: Client, values: SnippetValues): Writer {
  const { maximum, proven = 0, present = 0, unstreamed = MOST_UNSTREAMED } = values;
  const { type, test, unwrap } = sdk.error;
  const inPython = language === "python";
  return {
    ...sdk,
    getReply(ask, most = Number(ask.limit)): string {
      const plain = inPython ? `reply = ${sdk.ask(ask)}` : `const reply = ${sdk.ask(ask)};`;
      const statement = (most > unstreamed && sdk.askLong?.(ask)) || plain;
      const unsure = !maximum && most > Math.max(proven, present, SURE_LIMIT);
      return unsure
        ? `${inPython ? "#" : "//"} Check that your model can write ${most} tokens.\n${statement}`
        : statement;
    },
    catchError: unwrap ? `} catch (thrown) {\n  const error = ${unwrap};` : "} catch (error) {",
    isHttpError: test ?? `error instanceof ${type}`,
    caught: unwrap ? "thrown" : "error",
  };
}

/** A snippet for one client, led by the imports that it needs. */
export function write(snippet: Snippet, client: Client, values: SnippetValues): string | undefined {
  const source = snippet[client.language](writerFor(client, values), values);
  if (!source) return undefined;
  const imports = [...(client.language === "python" ? [pythonModule("json")] : []), ...client.sdk.imports];
  const lines = imports.map((lineFor) => lineFor(source)).filter((line) => line && !source.includes(line));
  if (lines.length === 0) return source;
  return [...lines, ...(/^(?:import|from) /.test(source) ? [] : [""]), source].join("\n");
}
