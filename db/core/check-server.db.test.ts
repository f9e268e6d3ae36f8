import { expect, test } from "vitest";
import { createEmptyDatabase } from "@/testing/database";
import { checkServer } from "./check-server";

test("accepts the test server, which counts characters and not bytes", async () => {
  const db = await createEmptyDatabase();
  await checkServer(db.reader);
  expect(await db.reader`select length('é😀') as length`).toEqual([{ length: 2 }]);
});
