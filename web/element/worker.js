// Starts Pyodide, and passes requests to main.py.
import config from "../config.js";

const runtime = new URL(config.runtime, new URL("../", import.meta.url)).href;
const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
const CANNOT_LOAD = "Python could not be loaded. Check the connection.";

/** @type {{pyodide: import("pyodide").PyodideAPI, main: any, cache: RequestCache}} */
let python;

/** @param {string} url @param {RequestCache} cache */
async function download(url, cache) {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(CANNOT_LOAD);
  return response.arrayBuffer();
}

/**
 * When one of its own downloads fails, loadPyodide logs that and never settles.
 * @param {RequestCache} cache
 * @returns {Promise<never>}
 */
function watchDownloads(cache) {
  return new Promise((_, reject) => {
    const { fetch } = self;
    const { instantiateStreaming } = WebAssembly;
    /** @template T @param {Promise<T>} promise */
    const watched = (promise) => (promise.catch(reject), promise);
    self.fetch = (url, options) => watched(fetch(url, { ...options, cache }));
    WebAssembly.instantiateStreaming = (...args) => watched(instantiateStreaming(...args));
    self.addEventListener("unhandledrejection", (event) => {
      if (!python) event.preventDefault();
      reject(event.reason);
    });
  });
}

/** @param {"first" | "whole"} library @param {RequestCache} cache */
async function load(library, cache) {
  const downloads = Promise.all([
    download(new URL("../python.zip", import.meta.url).href, cache),
    download(runtime + config.wheels.msgpack, cache),
  ]);
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({
    indexURL: runtime,
    packageBaseUrl: runtime,
    lockFileContents: config.lock,
    stdLibURL: `${runtime}stdlib-${library}.zip`,
    env: { PYTHONPATH: "/python.zip" },
  });
  const [ours, msgpack] = await downloads;
  pyodide.FS.writeFile("/python.zip", new Uint8Array(ours));
  pyodide.unpackArchive(msgpack, "wheel");
  pyodide.pyimport("importlib").invalidate_caches();
  python = { pyodide, main: pyodide.pyimport("main"), cache };
}

/** @type {Record<string, (args: any) => Promise<void>>} */
const glue = {
  async start({ library, cache }) {
    await Promise.resolve()
      .then(() => new WebAssembly.Module(EMPTY_MODULE))
      .catch(() =>
        Promise.reject(new Error("This browser blocks WebAssembly, which Foreword needs.")),
      );
    await Promise.race([watchDownloads(cache), load(library, cache)]).catch((cause) => {
      console.error(cause);
      throw new Error(CANNOT_LOAD);
    });
  },

  /** @param {{files: Map<string, Blob>}} args */
  async receive({ files }) {
    for (const [name, blob] of files) python.main.receive(name, await blob.arrayBuffer());
  },

  async installNumpy() {
    const { micropip, numpy } = config.wheels;
    const wheels = [micropip, numpy].map((name) => download(runtime + name, python.cache));
    const [installer, wheel] = await Promise.all(wheels);
    python.pyodide.unpackArchive(installer, "wheel");
    python.pyodide.FS.writeFile(`/${numpy}`, new Uint8Array(wheel));
    await python.main.install(`/${numpy}`);
    python.pyodide.FS.unlink(`/${numpy}`);
  },
};

// For the benchmarks, and for anyone in the browser's console.
Object.assign(self, {
  memoryBytes: () => /** @type {any} */ (python.pyodide)._module.HEAP8.length,
});

self.onmessage = async ({ data: { id, name, args } }) => {
  try {
    if (Object.hasOwn(glue, name)) postMessage({ id, result: await glue[name](args) });
    else postMessage({ id, ...JSON.parse(python.main.handle(name, JSON.stringify(args))) });
  } catch (error) {
    const isOurs = name === "start" && error instanceof Error;
    if (!isOurs) console.error(error);
    const message = isOurs ? error.message : "The predictor met an unexpected fault.";
    postMessage({ id, error: message, fatal: /** @type {any} */ (error)?.pyodide_fatal_error });
  }
};
