import { z } from "zod";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import { NO_VALUE, parseFilter } from "@/lib/model/filter";
import { invalidFields } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { issueDetailJson, readIssueDetail, requireIssue } from "@/server/issues/issue-json";
import { actOnIssue, type IssueAction } from "@/server/issues/triage";

const release = z
  .string()
  .trim()
  .min(1, "Give the release's name, as service.version has it.")
  .max(MAX_LABEL_LENGTH, `A release's name has at most ${MAX_LABEL_LENGTH} characters.`)
  .refine((name) => name !== NO_VALUE, `${NO_VALUE} is not a release.`);

const change = z.discriminatedUnion("state", [
  z.strictObject({ state: z.literal("open") }),
  z
    .strictObject({
      state: z.literal("resolved"),
      release: release.nullish().describe("The first release that has the fix"),
      next_release: z.boolean().optional().describe("The fix is in whichever release comes next"),
    })
    .refine((body) => !(body.release && body.next_release), "Give either release or next_release, not both."),
  z.strictObject({
    state: z.literal("ignored"),
    until: z.iso.datetime({ offset: true }).nullish().describe("Leave it out to ignore it until it escalates"),
  }),
]);

function actionOf(body: z.infer<typeof change>, now: Date): IssueAction {
  if (body.state === "open") return body;
  if (body.state === "resolved") {
    if (body.release) return { state: "resolved", fix: { kind: "release", release: body.release } };
    return { state: "resolved", fix: { kind: body.next_release ? "next_release" : "now" } };
  }
  const until = body.until ? new Date(body.until) : null;
  if (until && until <= now) throw invalidFields([{ field: "until", message: "must be in the future" }]);
  return { state: "ignored", until };
}

export const GET = apiRoute(
  { summary: "Get an issue", role: "viewer", filters: true, response: issueDetailJson },
  ({ scope, params }) => readIssueDetail(scope, params.id, parseFilter(scope.query)),
);

export const PATCH = apiRoute(
  { summary: "Resolve, ignore or reopen an issue", role: "member", body: change, response: issueDetailJson },
  async ({ scope, params, body }) => {
    await actOnIssue(scope, await requireIssue(scope, params.id), actionOf(body, scope.now), scope.actor);
    return readIssueDetail(scope, params.id);
  },
);
