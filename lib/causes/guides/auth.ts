import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { LIST_MODELS } from "../snippets";
import type { CauseGuide } from "../types";

export const AUTH: CauseGuide = {
  title: CAUSE_LABELS.auth,
  summary: "The provider does not accept these credentials, or not for this request.",
  happened: [
    "A 401 says that the key is missing, wrong or revoked. A 403 says that the key is known but may not use this model, this region or this feature. Neither mends itself.",
  ],
  signals: {
    openai: "HTTP 401 `AuthenticationError` or 403 `PermissionDeniedError`.",
    anthropic: "HTTP 401 `authentication_error` or 403 `permission_error`.",
    gemini: "A bad key is HTTP 400 with `API_KEY_INVALID`. A missing permission is 403 `PERMISSION_DENIED`.",
    bedrock: "HTTP 403 `AccessDeniedException`, an expired token, or no credentials found at all.",
  },
  confirm: [
    "If it began with a release, in one environment, the secret did not reach that deployment.",
    "If it began everywhere with no release, the key was revoked or expired, or its owner lost access.",
    "If only some calls fail, see whether they share a model (a permission) or a host (a replica that still has the old key).",
  ],
  fixes: [
    {
      id: "check-key",
      title: "Test the credentials from inside the failing deployment",
      body: "Listing models costs nothing. If it fails too, replace the key and restart, since clients read it once. Look for a trailing newline or quotes in the secret, and for a base URL that belongs to another provider.",
      notes: {
        openai:
          "The client reads `OPENAI_API_KEY`. A stale `OPENAI_ORG_ID` or `OPENAI_PROJECT_ID` also gets a good key refused.",
        anthropic: "The client reads `ANTHROPIC_API_KEY`.",
        anthropic_vertex: "The client uses Google's application default credentials, and no API key.",
        anthropic_bedrock: "The client uses your AWS credentials. `aws sts get-caller-identity` shows whose they are.",
        gemini:
          "The client reads `GOOGLE_API_KEY` in preference to `GEMINI_API_KEY`, so an old one can hide the right one.",
        bedrock:
          "Listing needs a permission of its own. `aws sts get-caller-identity` needs none, and shows which role you really are.",
      },
      snippet: LIST_MODELS,
    },
    {
      id: "grant-access",
      title: "For a 403, grant the key access to this model",
      body: "Check the project's allowed models, the key's scopes, any list of allowed addresses, and whether the provider serves the region that you call from.",
      notes: {
        bedrock:
          "Converse needs `bedrock:InvokeModel`, and streaming needs `bedrock:InvokeModelWithResponseStream`. With an inference profile, allow both the profile and the model in every region that it routes to.",
      },
    },
    {
      id: "rotate-safely",
      title: "Rotate keys with an overlap",
      body: "Create the new key, roll it out, wait until the old one is idle, and only then revoke it. Check the key at start-up, so that a bad secret fails the rollout before it takes traffic.",
    },
  ],
  avoid: [
    "Don't print the key to debug this. Its last four characters are enough to tell which one it is.",
    "Don't borrow a personal or an admin key to get going. It will still be there when its owner leaves.",
  ],
  related: ["quota", "model_not_found"],
};
