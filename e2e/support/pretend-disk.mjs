// A preload: the disk reports the free bytes that the file "free-bytes" in DATA_DIR gives, so that no test fills or mounts one.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";

fs.statfs = async () => {
  const bavail = Number(await fs.readFile(`${process.env.DATA_DIR}/free-bytes`, "utf8"));
  return { bsize: 1, blocks: 1e12, bavail };
};
syncBuiltinESMExports();
