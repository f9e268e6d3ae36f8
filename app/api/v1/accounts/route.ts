import { z } from "zod";
import { listAccounts } from "@/db/access/users";
import { accountJson, accountSchema } from "@/server/api/access-json";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = serverRoute(
  { summary: "List every account", role: "server_admin", response: z.object({ accounts: z.array(accountSchema) }) },
  async () => ({ accounts: (await listAccounts(getRuntime().db)).map(accountJson) }),
);
