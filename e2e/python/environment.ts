import path from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../support/command";
import { type Env, NEWEST_CLIENTS, shell } from "../support/shell";

const HERE = import.meta.dirname;

/** Makes a virtual environment, and gives the settings that activate it and hold pip to the pinned versions. */
export async function virtualEnvironment(folder: string): Promise<Env> {
  await shell('"$PYTHON" -m venv "$FOLDER"', ROOT, { PYTHON: process.env.PYTHON ?? "python3", FOLDER: folder });
  return {
    VIRTUAL_ENV: folder,
    PATH: `${path.join(folder, "bin")}${path.delimiter}${process.env.PATH}`,
    PIP_CONSTRAINT: NEWEST_CLIENTS ? undefined : pathToFileURL(path.join(HERE, "constraints.txt")).href,
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
  };
}

/** An environment with `requirements/<name>.txt` installed. Each has its own, since frameworks' pins clash. */
export async function environmentFor(name: string): Promise<Env> {
  const env = await virtualEnvironment(path.join(ROOT, ".venv", NEWEST_CLIENTS ? `${name}-newest` : name));
  const upgrade = NEWEST_CLIENTS ? "--upgrade --upgrade-strategy eager" : "";
  await shell(`pip install ${upgrade} -r requirements/${name}.txt`, HERE, env);
  return env;
}
