import { z } from "zod";

const LIMIT_RULE = "must be a whole number from 1 to 500";

export const limitParameter = z.coerce
  .number(LIMIT_RULE)
  .int(LIMIT_RULE)
  .min(1, LIMIT_RULE)
  .max(500, LIMIT_RULE)
  .default(50);
