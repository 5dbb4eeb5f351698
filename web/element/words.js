// Keeps the worker's learned words, the stored ones and those of other tabs the same.
import { exclusively, read, SCOPE, write } from "./store.js";

const KEY = "learned";
const NOT_SAVED =
  "Storage is full or denied, so learned words are not saved. Export them to keep them.";

export class Words {
  #exported = "";
  #revision = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {BroadcastChannel | null} */
  #tabs = null;
  #engine;

  /** @param {import("./engine.js").Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** Storage is not touched until this is called. */
  remember() {
    if (this.#tabs) return;
    this.#tabs = new BroadcastChannel(`${SCOPE} ${KEY}`);
    this.#tabs.onmessage = () => this.#sync();
    this.#sync();
  }

  close() {
    this.#tabs?.close();
  }

  /**
   * Hand the words to a new worker, with no change in between.
   * @param {import("./host.js").Host} host @param {() => void} takeOver
   */
  async handTo(host, takeOver) {
    for (let given = null; given !== this.#exported;) {
      given = this.#exported;
      await host.call("restore", { exported: given });
    }
    takeOver();
  }

  /** @param {string} name a change that main.py knows @param {string[]} args */
  change(name, ...args) {
    return this.#inTurn(async () => {
      // Words that cannot be read, perhaps a newer release's, are replaced only on request.
      if (name !== "erase") await this.#catchUp();
      this.#exported = await this.#engine.call("change", { name, arguments: args });
      this.#engine.announce("change");
      if (!this.#tabs) return;
      const revision = `${Date.now()} ${Math.random()}`;
      await write(KEY, { revision, exported: this.#exported }).then(
        () => ((this.#revision = revision), this.#tabs?.postMessage(null)),
        () => this.#engine.announce("notice", NOT_SAVED),
      );
    });
  }

  #sync() {
    this.#inTurn(() => this.#catchUp()).catch((error) =>
      this.#engine.announce("notice", error.message),
    );
  }

  async #catchUp() {
    const stored = this.#tabs && (await read(KEY).catch(() => null));
    if (!stored || stored.revision === this.#revision) return;
    await this.#engine.call("restore", { exported: stored.exported });
    [this.#exported, this.#revision] = [stored.exported, stored.revision];
    this.#engine.announce("change");
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    // Wait for the worker outside the lock, so that a tab which is loading holds up no other.
    const done = this.#queue.then(() => this.#engine.usable()).then(() => exclusively(KEY, task));
    this.#queue = done.catch(() => {});
    return done;
  }
}
