import { coverageReport } from "@/db/coverage/coverage";
import { parseFilter } from "@/lib/model/filter";
import { coverageJson, coverageSchema } from "@/server/api/coverage-json";
import { pastRetentionJson, readPastRetention } from "@/server/api/past-retention";
import { apiRoute } from "@/server/api/route";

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
