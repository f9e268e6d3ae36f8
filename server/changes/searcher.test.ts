import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import type { Project } from "@/lib/model/project";
import { safeError } from "../runtime/safe-error";
import { createSearcher } from "./searcher";

const PROGRAM = `
  import { parentPort } from "node:worker_threads";
  parentPort.on("message", ({ id, now, filters: [{ q }] }) => {
    if (q === "die") throw new Error("out of memory");
    const error = { type: "PostgresError", code: "57014", message: "canceled", stack: ["at search"] };
    parentPort.postMessage(q === "fail" ? { id, error } : { id, changes: [{ onset: now }] });
  });`;

test("a search's error keeps its code, and a thread that died is replaced", async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-"));
  await writeFile(path.join(folder, "thread.mjs"), PROGRAM);
  const searcher = createSearcher("", path.join(folder, "thread.mjs"));
  onTestFinished(() => searcher.stop().then(() => rm(folder, { recursive: true })));
  const now = new Date();
  const ask = (q: string) => searcher.findFaults({} as Project, now, [parseFilter(`q=${q}`)]);

  expect(await ask("fail").catch(safeError)).toMatchObject({ code: "57014", stack: ["at search"] });
  await expect(ask("die")).rejects.toThrow("out of memory");
  expect(await ask("")).toEqual([{ onset: now }]);
});
