import { z } from "zod";
import { listAccounts } from "@/db/access/users";
import { accountJson, accountSchema } from "@/lib/server/api/access-json";
import { serverRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const GET = serverRoute(
  { summary: "List every account", role: "server_admin", response: z.object({ accounts: z.array(accountSchema) }) },
  async () => ({ accounts: (await listAccounts(getRuntime().db)).map(accountJson) }),
);
