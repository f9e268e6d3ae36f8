import type { Content } from "../../server/drill/provider/wire/wire";

/** In every prompt, answer, tool argument and error message, and so never to be found in an export. */
export const SECRET = "SECRET-4b1d";
export const TEXT = `The order ${SECRET} has shipped.`;
export const LIMIT = 64;

/** What the stand-in says in tests. */
export const SAID: Content = {
  text: TEXT,
  refusal: `I can't help with ${SECRET}.`,
  tool: "look_up",
  arguments: { order: SECRET },
  limit: LIMIT,
  note: SECRET,
};
