// Tells an error that the application raised on purpose from one that befell it, by the stack that it printed.
import type { Outcome } from "./run-command";

export interface Failure {
  /**
   * `raised`: by a statement in the application's own code. `accident`: by the language or a parser, over a value that the
   * code took for granted. `named`: by a library that recognised the ending. `library`: by a library, for another reason.
   */
  kind: "raised" | "accident" | "named" | "library";
  /** The error's class. */
  type: string;
  message: string;
  /** The innermost file and line of the application's own. */
  place?: string;
  /** What was printed before the stack, as by a handler that logs the error. */
  preamble: string;
}

interface Thrown extends Omit<Failure, "kind"> {
  byApplication: boolean;
  byLanguage: boolean;
}

const LIBRARY_FILE = /site-packages|dist-packages|node_modules|[\\/]lib[\\/]python\d|^<frozen|^node:|^<anonymous>/;

/** What languages say when code uses a value that isn't there. No application words its own errors so. */
export const MISSING_VALUE =
  /'NoneType' object|not ['"]?NoneType|(list|tuple|string) index out of range|Cannot read propert|Cannot destructure|(undefined|null) is not (an object|iterable)|Cannot convert undefined or null|panic: runtime error|Null(Pointer|Reference)Exception|undefined method .* for nil|unwrap\(\)` on a `None`/;
export const BROKEN_JSON =
  /JSONDecodeError|Unterminated string|Expecting (value|property name|',' delimiter)|Unexpected end of JSON|in JSON at position|is not valid JSON|EOF while parsing/;

const NODE_LANGUAGE =
  /is not (a function|iterable|defined)|Cannot (set|use|access)|Received (null|undefined)|call stack size/;
const PYTHON_LANGUAGE =
  /^(Type|Attribute|Index|Key|Name|UnboundLocal|ZeroDivision|Recursion)Error$|^Stop(Async)?Iteration$/;
const PARSER = /JSON|Validation|Zod|Pars(e|ing)|NoObjectGenerated/i;
const NAMES_ENDING =
  /(finish|stop).?reason|max.?(output.?)?tokens|(token|length|usage|request|recursion|step|turn).?limit|max.?(turns|steps|iterations)|calls.?limit|truncat|incomplete|refus(al|ed to)|content.?(filter|policy)|blocked|safety|empty (model )?response|ended without|response\.completed/i;

function pythonError(output: string): Thrown | undefined {
  // An exception group draws a margin beside its members.
  const text = output.replace(/^ *[|+] ?/gm, "");
  const start = text.lastIndexOf("Traceback (most recent call last):");
  const traceback = start < 0 ? "" : text.slice(start);
  const ending = /\n([A-Za-z_][\w.<>]*)(?:: ?(.*))?(?:\n|$)/.exec(traceback);
  if (!ending) return undefined;
  const frames = [...traceback.slice(0, ending.index).matchAll(/^ {2}File "(.+)", line (\d+).*(?:\n {4}(.*))?/gm)];
  const [, file = "", , source] = frames.at(-1) ?? [];
  const own = frames.findLast(([, name = ""]) => !LIBRARY_FILE.test(name));
  const type = ending[1]?.split(".").at(-1) ?? "";
  const isOwnFrame = !LIBRARY_FILE.test(file);
  // Code given with -c has no source to show.
  const isRaised = source === undefined ? !PYTHON_LANGUAGE.test(type) : /(^|[:;] *)(raise|assert)\b/.test(source);
  return {
    type,
    message: ending[2] ?? "",
    place: own && `${own[1]}:${own[2]}`,
    preamble: text.slice(0, text.search(/(Exception Group )?Traceback \(most/)),
    byApplication: isOwnFrame && isRaised,
    byLanguage: !isRaised && (isOwnFrame || PYTHON_LANGUAGE.test(type)),
  };
}

function nodeError(output: string): Thrown | undefined {
  const lines = output.split("\n");
  const isFrame = (line = ""): boolean => /^ {4}at \S/.test(line);
  const top = lines.findLastIndex((line, index) => isFrame(line) && !/^ {4}(at |\.\.\. )/.test(lines[index - 1] ?? ""));
  const heads = lines
    .slice(0, Math.max(top, 0))
    .map((line) => /^(?:\S.{0,80}? )??(_?[A-Z]\w*)(?: \[\w+\])?: (.*)/.exec(line));
  const head = heads.findLast((found) => /Error|Exception/.test(found?.[1] ?? "")) ?? heads.findLast(Boolean);
  if (!head) return undefined;
  const [, type = "", message = ""] = head;
  const places = lines
    .slice(top)
    .filter(isFrame)
    .map((line) => /\(([^()]*)\)[ {]*$|at (?:async )?(\S+)/.exec(line.replace(/^ +at [^(]*(?=\()/, "")));
  const files = places.map((found) => found?.[1] ?? found?.[2] ?? "");
  const isUncaught = /^Node\.js v\d/m.test(output);
  const isBuiltIn = /^(Type|Syntax|Reference|Range)Error$/.test(type);
  const byLanguage = isBuiltIn && [MISSING_VALUE, BROKEN_JSON, NODE_LANGUAGE].some((words) => words.test(message));
  return {
    type,
    message,
    place: files.find((file) => !LIBRARY_FILE.test(file))?.replace(/^file:\/\/|:\d+$/g, ""),
    preamble: isUncaught
      ? ""
      : [...lines.slice(0, heads.lastIndexOf(head)), head[0].slice(0, head[0].indexOf(type))].join("\n"),
    byApplication: !byLanguage && !LIBRARY_FILE.test(files[0] ?? ""),
    byLanguage,
  };
}

function kindOf({ type, message, byApplication, byLanguage }: Thrown): Failure["kind"] {
  if (byApplication) return "raised";
  if (byLanguage || MISSING_VALUE.test(message)) return "accident";
  if (NAMES_ENDING.test(`${type} ${message}`)) return "named";
  return PARSER.test(type) || BROKEN_JSON.test(message) || /invalid JSON/i.test(message) ? "accident" : "library";
}

/** The error that ended a run which failed, as far as its output shows one. */
export function failureOf({ stdout, stderr, signal }: Outcome): Failure | undefined {
  const thrown = pythonError(stderr) ?? nodeError(stderr) ?? pythonError(stdout) ?? nodeError(stdout);
  if (thrown) return { ...thrown, kind: kindOf(thrown) };
  if (signal === "SIGSEGV" || signal === "SIGABRT")
    return { kind: "accident", type: signal, message: "", preamble: "" };
  return undefined;
}
