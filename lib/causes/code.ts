const LINE_WIDTH = 36;

/** A template for snippets: drops the source's indentation, and indents every line of a value like its first. */
export function code(strings: TemplateStringsArray, ...values: (string | number)[]): string {
  const margin = /^\n( *)/.exec(strings[0] ?? "")?.[1] ?? "";
  let text = "";
  for (const [index, literal] of strings.entries()) {
    text += literal.replaceAll(`\n${margin}`, "\n");
    const indent = /^ */.exec(text.slice(text.lastIndexOf("\n") + 1))?.[0];
    text += `${values[index] ?? ""}`.replaceAll(/\n(?!\n)/g, `\n${indent}`);
  }
  return text.trim();
}

type Item = string | false | undefined | 0;

function list(items: Item[], indent: string, padding: string): string {
  const given = items.filter((item) => typeof item === "string");
  const line = given.join(", ");
  if (line.length <= LINE_WIDTH && !line.includes("\n")) return padding + line + padding;
  return `\n${given.map((item) => `${item.replaceAll(/^/gm, indent)},\n`).join("")}`;
}

/** A TypeScript object literal of the entries that are given. */
export function objectCode(...entries: Item[]): string {
  return `{${list(entries, "  ", " ")}}`;
}

/** A Python call with the arguments that are given. */
export function invoke(callee: string, ...args: Item[]): string {
  return `${callee}(${list(args, "    ", "")})`;
}

/** `model`, or `model: other` where the value has another name. */
export function entry(key: string, value: string): string {
  return key === value ? key : `${key}: ${value}`;
}
