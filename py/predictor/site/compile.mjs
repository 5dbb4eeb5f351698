// Runs compile.py under Pyodide, since only that Python can write its own bytecode.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [stock, sources, out] = argv.slice(2);
/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(pathToFileURL(join(stock, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ indexURL: stock, env: { PYTHONHASHSEED: "0" } });
for (const [name, folder] of Object.entries({ stock, sources, out })) {
  pyodide.mountNodeFS(`/${name}`, folder);
}
await pyodide.runPythonAsync(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
await pyodide.globals.get("compile_all")();
