import { writeFileSync } from "node:fs";
import { PYTHON_TABLES, pythonTables } from "./python-tables";

writeFileSync(PYTHON_TABLES, pythonTables());
