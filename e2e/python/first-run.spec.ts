import { writeFile } from "node:fs/promises";
import path from "node:path";
import { codeOfTab, expectTruncatedWithFix, test } from "../support/first-run";
import { shell } from "../support/shell";
import { expect } from "../support/test";
import { virtualEnvironment } from "./environment";

for (const tab of ["Lastword SDK", "OpenAI client"]) {
  test(`the Python tab for the ${tab} leads to a cut-off call and its fix`, async ({
    page,
    project,
    folder,
    providerEnv,
  }) => {
    test.slow();
    await page.goto(project.url("/traces"));
    const [install = "", app = "", run = ""] = await codeOfTab(page, "Python", tab);
    const env = await virtualEnvironment(path.join(folder, ".venv"));
    await shell(install, folder, env);
    await writeFile(path.join(folder, "app.py"), app);
    expect(await shell(run, folder, { ...env, ...providerEnv })).toBe("The order left the warehouse on\n");
    await expectTruncatedWithFix(page);
  });
}
