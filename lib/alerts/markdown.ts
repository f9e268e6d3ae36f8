/** Keeps text from becoming emphasis, a link, a heading or HTML. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\*_~`|<>[\]#]|^[-+=]/gm, "\\$&");
}
