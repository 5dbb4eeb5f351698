// Hands the sentences that a writer finishes in one field to Python.

/** @typedef {{before: string, added: number, after: string}} Moment */

const MAY_END_A_SENTENCE = /[^\p{L}\p{N}\s]\s|\n/u;

export class Learner {
  /** A page that saves its draft saves this too, so that a reload loses and repeats nothing. */
  state = { counted: /** @type {string[]} */ ([]), waiting: /** @type {(Moment | null)[]} */ ([]) };
  onChange = () => {};
  #isBusy = false;
  #isIgnoring = false;
  #engine;

  /** @param {() => import("./engine.js").Engine | null} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** @param {{before: string, after: string}} caret @param {string} added the text just typed */
  notice({ before, after }, added) {
    if (this.#isIgnoring || !MAY_END_A_SENTENCE.test(before.slice(-added.length - 1))) return;
    const waiting = {
      before: before.slice(-3000),
      added: [...added].length,
      after: after.slice(0, 1000),
    };
    this.state.waiting.push(waiting);
    this.work();
  }

  /** @param {() => void} edit one that teaches nothing */
  ignoring(edit) {
    this.#isIgnoring = true;
    edit();
    this.#isIgnoring = false;
  }

  /** The field was emptied: whatever is written next is new, even if it is the same. */
  startAfresh() {
    this.state.waiting.push(null);
    this.work();
  }

  async work() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      for (let engine; (engine = this.#engine()) && this.state.waiting.length;) {
        await engine.pause(); // storing a large profile would hold up the next key
        const [state, moment] = [this.state, this.state.waiting[0]];
        const { sentences, counted } = moment
          ? await engine.call("finished", { ...moment, counted: state.counted })
          : { sentences: [], counted: [] };
        if (sentences.length) await engine.words.change("learn", sentences.join("\n"));
        state.counted = counted;
        state.waiting.shift();
        this.onChange();
      }
    } catch {
      // The engine reports its own failure. What waits is tried again when it next changes.
    } finally {
      this.#isBusy = false;
    }
  }
}
