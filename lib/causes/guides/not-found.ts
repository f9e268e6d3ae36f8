import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { LOG_FAILURE } from "../snippets";
import type { CauseGuide } from "../types";

export const NOT_FOUND: CauseGuide = {
  title: CAUSE_LABELS.not_found,
  summary: "The request points at a URL, a file or an earlier response that the provider does not have.",
  happened: [
    "This is a 404 that does not name the model. Either the path is wrong, or the request refers to something stored with the provider that has expired, was deleted or belongs to another project.",
  ],
  signals: {
    openai: "HTTP 404 `NotFoundError`, often for a file or a vector store.",
    openai_responses: "An error that names a `previous_response_id`, a conversation, an item or a file.",
    anthropic: "HTTP 404 `not_found_error`, often for a file or a batch.",
    gemini: "HTTP 404 `NOT_FOUND`, often for an uploaded file or cached content.",
    bedrock: "HTTP 404 `ResourceNotFoundException`, often for a resource in another region.",
  },
  confirm: [
    "If every call fails, it is the base URL. If only some do, it is an id.",
    "If the failures are in sessions that were resumed after a long gap, the thing expired. If they began with a new key, it belongs to the old key's project.",
  ],
  fixes: [
    {
      id: "find-resource",
      title: "Read the error to see what is missing",
      body: "A JSON error that names an id came from the provider. An HTML page or an empty body came from a proxy, or from a path that does not exist.",
      snippet: LOG_FAILURE,
    },
    {
      id: "base-url",
      title: "If all calls fail, correct the base URL",
      body: "The usual mistake is a `/v1` too many or too few. Also check that your gateway serves this endpoint at all.",
      notes: {
        openai: "The base URL ends in `/v1`, and the client adds `/chat/completions`.",
        openai_responses: "Many servers that are compatible with Chat Completions have no `/responses`.",
        anthropic: "The base URL has no `/v1`. The client adds `/v1/messages`.",
      },
    },
    {
      id: "recreate",
      title: "Treat the provider's ids as a cache, and keep the originals",
      body: "Store each id with its project and expiry. When one is gone, upload the file again or rebuild the conversation from your own transcript, and repeat the call once.",
      notes: {
        gemini: "Uploaded files are deleted after 48 hours, and cached content when its `ttl` runs out.",
        openai_responses: "A response made with `store: false` cannot be a `previous_response_id`.",
      },
    },
  ],
  avoid: [
    "Don't drop the missing file and ask anyway. The model will answer about a document that it has not seen.",
    "Don't copy stored ids between staging and production.",
  ],
  related: ["model_not_found", "invalid_request"],
};
