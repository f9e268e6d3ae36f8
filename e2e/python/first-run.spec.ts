import { writeFile } from "node:fs/promises";
import path from "node:path";
import { codeOfTab, expectTruncatedWithFix, TRUNCATED_ANSWER, test } from "../support/first-run";
import { shell } from "../support/shell";
import { expect } from "../support/test";
import { followTutorial } from "../support/tutorial";
import { PINNED_PIP, virtualEnvironment } from "./environment";

for (const tab of ["Lastword SDK", "OpenAI client"]) {
  test(`the Python tab for the ${tab} leads to a truncated call and its fix`, async ({ page, project, folder }) => {
    test.slow();
    await page.goto(project.url("/traces"));
    const standIn = (await codeOfTab(page, "Python", "Lastword SDK")).at(-1);
    const [install = "", ...others] = await codeOfTab(page, "Python", tab);
    const [app = "", run = ""] = ["import OpenAI", "app.py"].map((part) => others.find((code) => code.includes(part)));
    const env = await virtualEnvironment(path.join(folder, ".venv"));
    await shell(install, folder, env);
    await writeFile(path.join(folder, "app.py"), app);
    expect(await shell(`${standIn}\n${run}`, folder, env)).toBe(TRUNCATED_ANSWER);
    await expectTruncatedWithFix(page);
  });
}

test("the tutorial works in Python", async ({ page, folder }) => {
  test.slow();
  await followTutorial("Python", page, folder, PINNED_PIP);
});
