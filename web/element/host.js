// One worker, and the requests that wait on it.

const PATIENCE = 10_000; // ms without any reply, after which a worker is taken for dead
const PATIENCE_TO_DOWNLOAD = 300_000;
const DOWNLOADS = ["start", "installNumpy"];

/** The worker went away before it answered. */
export class Stopped extends Error {}

export class Host {
  /** One that a page has started ahead of its other scripts. @type {Host[]} */
  static spare = [];

  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, {name: string, resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #requests = 0;
  #watchdog = 0;
  #stopped = false;
  onDeath = () => {};

  /** @param {"first" | "whole"} library @param {RequestCache} cache */
  constructor(library, cache) {
    this.started = this.call("start", { library, cache });
    this.started.catch(() => {}); // whoever takes this host awaits it
    this.#worker.onerror = () => this.#die();
    this.#worker.onmessage = ({ data: { id, result, error, fatal } }) => {
      if (fatal) return this.#die();
      const request = this.#waiting.get(id);
      this.#waiting.delete(id);
      this.#watch();
      if (error) request?.reject(new Error(error));
      else request?.resolve(result);
    };
  }

  /** @param {string} name @param {object} args @returns {Promise<any>} */
  call(name, args = {}) {
    return new Promise((resolve, reject) => {
      if (this.#stopped) throw new Stopped("The predictor stopped.");
      this.#waiting.set(++this.#requests, { name, resolve, reject });
      if (this.#waiting.size === 1) this.#watch();
      this.#worker.postMessage({ id: this.#requests, name, args });
    });
  }

  stop(reason = "The predictor stopped.") {
    this.#stopped = true;
    this.#worker.terminate();
    clearTimeout(this.#watchdog);
    for (const { reject } of this.#waiting.values()) reject(new Stopped(reason));
    this.#waiting.clear();
  }

  #watch() {
    clearTimeout(this.#watchdog);
    const [oldest] = this.#waiting.values();
    if (!oldest) return;
    const patience = DOWNLOADS.includes(oldest.name) ? PATIENCE_TO_DOWNLOAD : PATIENCE;
    this.#watchdog = setTimeout(() => this.#die(), patience);
  }

  #die() {
    this.stop("Python could not be loaded, or has stopped. Check the connection.");
    this.onDeath();
  }
}
