/** The line that a snippet needs for the names that it uses, if it uses any. */
export type Import = (source: string) => string | false;

function uses(source: string, name: string): boolean {
  const withoutProse = source.replaceAll(/(?:\/\/|#) .*|"[^"\n]*"/g, "");
  return new RegExp(`(?<![\\w.])${name}\\b`).test(withoutProse);
}

export function importOf(name: string, line: string): Import {
  return (source) => uses(source, name) && line;
}

function someOf(names: string[], line: (used: string) => string): Import {
  return (source) => {
    const used = names.filter((name) => uses(source, name));
    return used.length > 0 && line(used.join(", "));
  };
}

export function fromPackage(from: string, ...names: string[]): Import {
  return someOf(names, (used) => `import { ${used} } from "${from}";`);
}

export function fromModule(from: string, ...names: string[]): Import {
  return someOf(names, (used) => `from ${from} import ${used}`);
}

export function pythonModule(name: string): Import {
  return importOf(name, `import ${name}`);
}
