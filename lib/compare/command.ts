import { filterParams } from "@/lib/model/filter";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { type CompareChoices, DEFAULT_BY, DEFAULT_MARGIN } from "./request";

/** Shells differ on quotes and backslashes inside single quotes, and a terminal acts on pasted control characters. */
function canQuote(value: string): boolean {
  return value.trim() !== "" && !/['\\\u2018-\u201b\p{C}\p{Zl}\p{Zp}]/u.test(value);
}

function quoted(value: string): string {
  return /^[\w./:-]+$/.test(value) ? value : `'${value}'`;
}

/** The command that asks the same. A name that cannot be quoted goes into `--filter`, where it is percent-encoded. */
export function checkCommandLine(publicUrl: string, project: string, request: CompareChoices): string {
  const { by, candidate, baseline, margin } = request;
  const filter = filterParams(request.filter);
  const options = {
    url: publicUrl,
    project: project !== DEFAULT_PROJECT && project,
    by: by !== DEFAULT_BY && by,
    candidate,
    baseline,
    margin: margin !== DEFAULT_MARGIN && `${margin}`,
  };
  const words = ["lastword check"];
  for (const [name, value] of Object.entries(options)) {
    if (!value) continue;
    if (canQuote(value)) words.push(`--${name} ${quoted(value)}`);
    else filter.set(name, value);
  }
  if (filter.size > 0) words.push(`--filter '${filter.toString().replaceAll("%3A", ":")}'`);
  return words.join(" ");
}
