import { z } from "zod";
import { ROLES } from "@/lib/access/roles";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "@/lib/access/types";

const MAX_NAME_LENGTH = 80;
const EMAIL_RULE = "Enter an email, such as name@example.com.";
const TOO_LONG = `A password has at most ${MAX_PASSWORD_LENGTH} characters.`;
const password = z.string("Enter a password.").max(MAX_PASSWORD_LENGTH, TOO_LONG);

export const accessFields = {
  name: z
    .string("Enter a name.")
    .trim()
    .min(1, "Enter a name.")
    .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters.`),
  email: z.string(EMAIL_RULE).trim().toLowerCase().max(254, EMAIL_RULE).regex(z.regexes.email, EMAIL_RULE),
  password: password.min(1, "Enter a password."),
  newPassword: password.min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters.`),
  role: z.enum(ROLES, `The role is one of ${ROLES.join(", ")}.`),
  /** Of a one-time link. */
  token: z.string("The link has no token."),
};

export const emptyReply = z.object({});
