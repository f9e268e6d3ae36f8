/** At most `length` UTF-16 units, never ending in half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

const WORD_JOINER = "\u2060";

/** Chat and mail apps turn whatever looks like an address into a link. An invisible character stops them. */
export function unlinked(text: string): string {
  return text.replace(/www(?=\.)|:(?=\/\/)|@(?=\S)|(?<=[\p{L}\p{N}])\.(?=\p{L}{2})/giu, `$&${WORD_JOINER}`);
}

/** Slack takes these three as entities and no others, and they are all that HTML text needs. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
