// Loads one model in stages, for all the fields that use it, and restarts a worker that dies.
import { Host, Stopped } from "./host.js";
import { Shelf } from "./shelf.js";
import { Words } from "./words.js";

/** @typedef {import("../foreword.js").Status} Status */
/** @typedef {{language: string, hasContext: boolean, closers: Record<string, import("../foreword.js").Edit>}} Facts */

const PAUSE = 300; // ms without a key
const RESTARTS_APART = 30_000;

/** @type {Map<string | Blob, Engine>} */
const engines = new Map();

/** @param {string | Blob} source */
export function acquire(source) {
  const engine = engines.get(source) ?? new Engine(source);
  engines.set(source, engine);
  engine.users++;
  return engine;
}

/** Its events are "status", "change" (ask again) and "notice". */
export class Engine extends EventTarget {
  users = 0;
  lastKey = 0;
  words = new Words(this);
  /** @type {Status} */
  status = { state: "loading", progress: 0, message: "" };
  /** Why loading last failed. */
  cause = "";
  /** @type {Facts | null} */
  facts = null;
  /** @type {Host | null} */
  #host = null;
  /** @type {Set<Host>} */
  #hosts = new Set();
  #lastDeath = -Infinity;
  #source;
  #shelf;
  /** @type {RequestCache} */
  #cache = "default";
  #attempt = 0;

  /** @param {string | Blob} source */
  constructor(source) {
    super();
    this.#source = source;
    this.#shelf = this.#newShelf();
    this.#load();
  }

  /** @param {string} name @param {object} args @returns {Promise<any>} */
  async call(name, args = {}) {
    for (;;) {
      while (!this.#host) {
        if (this.status.state === "failed") throw new Error(this.status.message);
        await this.nextStatus();
      }
      try {
        return await this.#host.call(name, args);
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
      }
    }
  }

  /** Resolves once there is a worker, however many retries that takes. */
  async usable() {
    while (!this.#host) await this.nextStatus();
  }

  retry() {
    this.#shelf.close();
    this.#cache = "reload"; // the browser may have cached what was damaged
    this.#shelf = this.#newShelf();
    this.#load();
  }

  release() {
    // An element that is only being moved comes back before this runs.
    this.users--;
    queueMicrotask(() => {
      if (this.users || engines.get(this.#source) !== this) return;
      engines.delete(this.#source);
      this.#attempt++;
      this.#host = null;
      this.#stopOthers();
      this.#shelf.close();
      this.words.close();
      this.#report({ state: "failed", message: "The predictor was removed." });
    });
  }

  /** @param {string} name @param {unknown} [detail] */
  announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  async #load() {
    const attempt = ++this.#attempt;
    this.#stopOthers();
    this.#report({ state: this.#host ? "improving" : "loading", progress: 0.03, message: "" });
    /** @template T @param {Promise<T>} promise */
    const step = async (promise) => {
      const result = await promise;
      if (attempt !== this.#attempt) throw new Stopped();
      return result;
    };
    let consequence = "Suggestions come from the first, small part of the model.";
    try {
      const host = this.#host ?? (await step(this.#open("first")));
      await step(this.#takeOver(host));
      await step(this.#send(host, "tables", "writer"));
      await step(this.pause());
      await step(host.call("load_tables"));
      this.announce("change");
      if (this.facts?.hasContext) {
        consequence = "Suggestions come from the n-gram tables alone.";
        // NumPy takes seconds to start, so a second worker gets ready while the first one serves.
        const [whole] = await step(Promise.all([this.#open("whole"), this.#shelf.take("context")]));
        await step(this.#send(whole, "tables", "writer", "context"));
        await step(whole.call("installNumpy"));
        await step(whole.call("load_tables"));
        await step(whole.call("load_context"));
        await step(this.pause());
        await step(this.#takeOver(whole));
      }
      this.#report({ state: "ready", progress: 1 });
    } catch (error) {
      if (attempt !== this.#attempt) return;
      this.#stopOthers();
      const message = (this.cause = /** @type {Error} */ (error).message);
      if (this.#host) this.#report({ state: "limited", message: `${message} ${consequence}` });
      else this.#report({ state: "failed", message });
    }
  }

  /** @param {"first" | "whole"} library */
  async #open(library) {
    const host = Host.spare.pop() ?? new Host(library, this.#cache);
    this.#hosts.add(host);
    host.onDeath = () => this.#mourn(host);
    await Promise.all([host.started, this.#shelf.take("first")]);
    await this.#send(host, "first");
    this.facts = await host.call("open");
    return host;
  }

  /** @param {Host} host @param {string[]} roles */
  async #send(host, ...roles) {
    await host.call("receive", { files: await this.#shelf.take(...roles) });
  }

  /** @param {Host} host */
  #takeOver(host) {
    return this.words.handTo(host, () => {
      this.#host = host;
      this.#stopOthers();
      this.#report({ state: "improving" });
      this.announce("change");
    });
  }

  /** @param {Host} host */
  #mourn(host) {
    if (host !== this.#host) return;
    const isRepeat = performance.now() - this.#lastDeath < RESTARTS_APART;
    [this.#host, this.#lastDeath] = [null, performance.now()];
    if (!isRepeat) return void this.#load();
    this.#attempt++;
    this.#stopOthers();
    this.#report({ state: "failed", message: "The predictor keeps stopping." });
  }

  #stopOthers() {
    for (const host of this.#hosts) if (host !== this.#host) host.stop();
    this.#hosts = new Set(this.#host ? [this.#host] : []);
  }

  async pause() {
    while (performance.now() - this.lastKey < PAUSE) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE / 3));
    }
  }

  #newShelf() {
    return new Shelf(this.#source, this.#cache, (share) => {
      const progress = 0.1 + 0.8 * share;
      if (progress > this.status.progress + 0.01) this.#report({ progress });
    });
  }

  nextStatus() {
    return new Promise((resolve) => this.addEventListener("status", resolve, { once: true }));
  }

  /** @param {Partial<Status>} change */
  #report(change) {
    this.status = { ...this.status, ...change };
    this.announce("status", this.status);
  }
}
