// <foreword-suggest for="id">: word prediction for one text field. See docs/embedding.md.
import config from "../config.js";
import { acquire } from "./engine.js";
import { applyEdit, isReadable, readCaret, replace, sameCaret } from "./field.js";
import { Ghost } from "./ghost.js";
import { Learner } from "./learner.js";
import { MOST_SHOWN, rankOf, Strip } from "./strip.js";

/** @typedef {import("../foreword.js").Edit} Edit */
/** @typedef {import("../foreword.js").Suggestion} Suggestion */
/** @typedef {import("./field.js").Caret} Caret */

const PHRASE_AFTER = 150; // ms of rest before the worker looks further ahead
const TAB_WAITS = 300;
const TYPED = /^insert(Text|LineBreak|Paragraph|CompositionText|FromComposition)$/;

/** @param {string} url relative to config.js */
export const modelAddress = (url) => new URL(url, new URL("../", import.meta.url)).href;

export class ForewordSuggest extends HTMLElement {
  static observedAttributes = [
    "for",
    "model",
    "count",
    "keys",
    "remember",
    "ghost",
    "auto-space",
    "profanity",
    "spelling-help",
  ];

  /** @type {Suggestion[]} */
  suggestions = [];
  /** @type {import("./engine.js").Engine | null} */
  engine = null;
  /** Read stored words even while nothing is being learned. */
  useStoredWords = false;
  learner = new Learner(() => this.engine);
  #root = this.attachShadow({ mode: "open" });
  #strip = new Strip(this.#root, (rank) => this.accept(rank));
  #ghost = new Ghost(this.#root);
  #listening = new AbortController();
  /** @type {Blob | null} */
  #zip = null;
  /** The caret for which the suggestions on show were made. @type {Caret | null} */
  #shown = null;
  /** Where a suggestion's own space has just left the caret. @type {Caret | null} */
  #spaced = null;
  /** @type {Caret | null} */
  #dismissed = null;
  /** Fields that were for passwords stay so when a "show password" button changes their type. */
  #secret = new WeakSet();
  #isAsking = false;
  #isOutdated = false;
  #hadGhost = false;
  #tabbedAt = -Infinity;
  #phraseTimer = 0;

  constructor() {
    super();
    const href = new URL("element.css", import.meta.url).href;
    this.#root.prepend(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  }

  get status() {
    return this.engine?.status ?? { state: "loading", progress: 0, message: "" };
  }

  get field() {
    const field = /** @type {Document} */ (this.getRootNode()).getElementById?.(
      this.getAttribute("for") ?? "",
    );
    if (field && !isReadable(field)) this.#secret.add(field);
    return isReadable(field) && !this.#secret.has(field) ? field : null;
  }

  /** A zip of a model, which takes the place of the `model` attribute. @param {Blob | null} zip */
  set modelFile(zip) {
    this.#zip = zip;
    if (this.engine) this.connectedCallback();
  }

  connectedCallback() {
    this.disconnectedCallback();
    const named = this.getAttribute("model")?.replace(/\/?$/, "/");
    const address = named
      ? new URL(named, document.baseURI).href
      : modelAddress(config.models[0].url);
    const engine = (this.engine = acquire(this.#zip ?? address));
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    /** @param {EventTarget} target @param {string} name @param {(event: any) => void} listener */
    const on = (target, name, listener) =>
      target.addEventListener(name, listener, { signal, capture: true });
    /** Listening at the root lets a framework replace the field. @type {typeof on} */
    const onField = (root, name, listener) =>
      on(root, name, (event) => event.target === this.field && listener(event));
    const root = this.getRootNode();
    on(engine, "status", ({ detail }) => this.#emit("foreword-status", detail));
    on(engine, "notice", ({ detail }) => this.#emit("foreword-notice", detail));
    on(engine, "change", () => {
      this.refresh();
      this.learner.work();
      this.#emit("foreword-change", null);
    });
    onField(root, "keydown", (event) => this.#onKey(event));
    onField(root, "beforeinput", (event) => this.#beforeInput(event));
    onField(root, "input", (event) => this.#onInput(event));
    onField(root, "focusin", () => this.refresh());
    onField(root, "focusout", () => this.#ghost.hide());
    on(document, "selectionchange", () => this.#update());
    on(window, "scroll", () => this.#ghost.place());
    on(window, "resize", () => this.#ghost.place());
    this.#configure();
  }

  disconnectedCallback() {
    this.#listening.abort();
    this.#ghost.hide();
    this.engine?.release();
    this.engine = null;
  }

  /** @param {string} name @param {string | null} before @param {string | null} now */
  attributeChangedCallback(name, before, now) {
    if (!this.engine || before === now) return;
    if (name === "model") this.connectedCallback();
    else this.#configure();
  }

  /** @param {string} before @param {{k?: number, after?: string}} options @returns {Promise<Suggestion[]>} */
  async suggest(before, { k = 5, after = "" } = {}) {
    if (typeof before !== "string" || typeof after !== "string" || !Number.isInteger(k)) {
      throw new TypeError("suggest takes strings of text, and a whole number k.");
    }
    return (await this.ask("suggest", { before, after }, { k })).suggestions;
  }

  /** Send main.py a request about a caret. @param {string} name @param {{before: string, after: string}} caret */
  async ask(name, { before, after }, more = {}) {
    if (!this.engine) throw new Error("The element is not in a document.");
    const settings = {
      auto_space: this.getAttribute("auto-space") !== "off",
      spelling_help: this.getAttribute("spelling-help") !== "off",
      allow_profanity: this.getAttribute("profanity") === "on",
    };
    return this.engine.call(name, { before, after, settings, ...more });
  }

  accept(rank = 0) {
    if (this.suggestions[rank] && this.#shown) this.apply(this.suggestions[rank], this.#shown);
  }

  /** @param {Edit} edit @param {Caret} caret the one for which it was made */
  apply(edit, caret) {
    const { field } = this;
    if (!field) return;
    applyEdit(field, edit, caret);
    this.#spaced = edit.insert.endsWith(" ") && !edit.delete_right ? readCaret(field) : null;
    this.#emit("foreword-accept", edit);
  }

  /** Type as a key would. @param {string} text */
  type(text) {
    const { field } = this;
    if (!field || this.#close(text)) return;
    const { start, end } = readCaret(field);
    replace(field, start, end, text);
  }

  /** Learn the last sentence too, though nothing has ended it. */
  finish() {
    const text = this.field?.value.slice(-3000);
    if (text && this.hasAttribute("remember"))
      this.learner.notice({ before: `${text}\n`, after: "" }, "\n");
  }

  refresh() {
    this.#isOutdated = true;
    this.#update();
  }

  retry() {
    this.engine?.retry();
  }

  get #count() {
    return Math.max(0, Math.min(parseInt(this.getAttribute("count") ?? "5") || 0, MOST_SHOWN));
  }

  get #keys() {
    return this.getAttribute("keys") ?? "function";
  }

  #configure() {
    if (this.useStoredWords || this.hasAttribute("remember")) this.engine?.words.remember();
    this.#strip.arrange(this.#count, this.#keys);
    this.#strip.show(this.suggestions, false);
    this.refresh();
  }

  /** One request is out at a time, and a reply that the text has overtaken is dropped. */
  async #update() {
    for (let field; this.engine && (field = this.field);) {
      const caret = readCaret(field);
      if (!this.#isOutdated && sameCaret(caret, this.#shown)) return;
      this.#ghost.hide();
      if (this.#isAsking) return;
      [this.#isAsking, this.#isOutdated] = [true, false];
      const reply = await this.ask("suggest", caret, {
        k: Math.max(this.#count, MOST_SHOWN - 1),
      }).catch(() => null);
      this.#isAsking = false;
      if (field === this.field && sameCaret(caret, readCaret(field))) {
        this.#show(caret, reply ?? { suggestions: [], sentence: "" });
      }
    }
  }

  /** @param {Caret} caret @param {{suggestions: Suggestion[], sentence: string}} reply */
  #show(caret, reply) {
    [this.#shown, this.suggestions] = [caret, reply.suggestions];
    this.#strip.show(reply.suggestions, !!this.field?.matches(":focus"));
    this.#emit("foreword-suggestions", { ...reply, caret });
    this.#haunt(caret, reply.suggestions[0]);
    clearTimeout(this.#phraseTimer);
    if (performance.now() - this.#tabbedAt < TAB_WAITS) {
      this.#tabbedAt = -Infinity;
      this.accept();
    } else if (this.#ghost.edit) {
      const lookAhead = async () =>
        this.#haunt(caret, await this.ask("phrase", caret).catch(() => null));
      this.#phraseTimer = setTimeout(() => this.#ghost.edit && lookAhead(), PHRASE_AFTER);
    }
  }

  /** @param {Caret} caret @param {Edit | null | undefined} edit */
  #haunt(caret, edit) {
    const { field } = this;
    if (!(field instanceof HTMLTextAreaElement) || !sameCaret(caret, readCaret(field))) return;
    const isWanted = this.getAttribute("ghost") !== "off" && !sameCaret(caret, this.#dismissed);
    if (edit && isWanted && field.matches(":focus")) this.#ghost.show(field, caret, edit);
    this.#hadGhost = !!this.#ghost.edit;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    // Android's keyboards and Safari report 229 for a key that belongs to a composition.
    if (event.isComposing || event.keyCode === 229 || !this.#shown) return;
    const [rank, { edit }] = [rankOf(event, this.#keys), this.#ghost];
    const isTab =
      event.key === "Tab" && !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
    if (rank >= 0 && rank < Math.min(this.#count, this.suggestions.length)) this.accept(rank);
    else if (isTab && edit) this.apply(edit, this.#shown);
    else if (isTab && this.#isAsking && this.#hadGhost)
      [this.#tabbedAt, this.#hadGhost] = [performance.now(), false];
    else if (event.key === "Escape" && this.#hadGhost && this.field) {
      [this.#dismissed, this.#hadGhost] = [readCaret(this.field), false];
      this.#ghost.hide();
    } else return;
    event.preventDefault();
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const isKey = event.inputType === "insertText" && event.cancelable;
    if (isKey && event.data && this.#close(event.data)) event.preventDefault();
  }

  /** A mark typed straight after a suggestion takes the place of its space. @param {string} mark */
  #close(mark) {
    const [{ field }, spaced, closers] = [this, this.#spaced, this.engine?.facts?.closers ?? {}];
    if (!field || !spaced || !Object.hasOwn(closers, mark) || !sameCaret(spaced, readCaret(field)))
      return false;
    this.#spaced = null;
    applyEdit(field, closers[mark], spaced);
    return true;
  }

  /** @param {InputEvent} event */
  #onInput({ inputType, data }) {
    const { field, engine } = this;
    if (!field || !engine) return;
    [engine.lastKey, this.#spaced, this.#tabbedAt] = [performance.now(), null, -Infinity];
    // Undo selects the letters that a word replaced, and the next key would wipe them.
    if (inputType === "historyUndo")
      field.setSelectionRange(field.selectionEnd, field.selectionEnd);
    this.#update();
    if (!this.hasAttribute("remember")) return;
    if (!field.value) this.learner.startAfresh();
    else if (TYPED.test(inputType)) this.learner.notice(readCaret(field), data ?? "\n");
  }

  /** @param {string} name @param {unknown} detail */
  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  }
}

if (!customElements.get("foreword-suggest"))
  customElements.define("foreword-suggest", ForewordSuggest);
