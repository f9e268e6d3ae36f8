import type { Language } from "../apis";
import { code } from "../code";

const WHY = "This client cannot count in advance. English runs near four characters a token.";

/** Leaves a guess at the prompt's size in `size`. */
export const ESTIMATE_TOKENS: Record<Language, string> = {
  typescript: code`
    // ${WHY}
    const size = JSON.stringify(messages).length / 4;`,
  python: code`
    # ${WHY}
    size = len(str(messages)) // 4`,
};
