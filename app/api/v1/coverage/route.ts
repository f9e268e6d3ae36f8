import { coverageReport } from "@/db/queries/coverage";
import { coverageJson, coverageSchema } from "@/lib/server/api/coverage-json";
import { pastRetentionJson, readPastRetention } from "@/lib/server/api/past-retention";
import { apiRoute } from "@/lib/server/api/route";
import { parseFilter } from "@/lib/traces/filter";

export const GET = apiRoute(
  {
    summary: "Report how many calls tell their ending, and what each sender cannot reveal",
    role: "viewer",
    filters: true,
    response: coverageSchema.extend({ past_retention: pastRetentionJson }),
  },
  async ({ scope }) => ({
    ...coverageJson(await coverageReport(scope, parseFilter(scope.query))),
    past_retention: await readPastRetention(scope),
  }),
);
