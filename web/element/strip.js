// The row of suggestions. Each rank has a fixed place and a key.

/** @typedef {import("../foreword.js").Suggestion} Suggestion */

export const MOST_SHOWN = 9;
const ANNOUNCE_AFTER = 900; // ms: a screen reader first echoes what was typed

/** @param {number} probability */
export const score = (probability) => String(Math.round(100 * probability));

/**
 * The rank that a key chooses, from zero, or -1.
 * @param {KeyboardEvent} event @param {string} keys "function", "digits" or "off"
 */
export function rankOf(event, keys) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || keys === "off") return -1;
  // With Option, a Mac's digits type symbols that people need.
  const byAlt = event.altKey && !navigator.userAgent.includes("Mac OS");
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (digit && (byAlt || (keys === "digits" && !event.altKey))) return Number(digit) - 1;
  return keys === "function" && !event.altKey
    ? Number(/^F(\d)$/.exec(event.key)?.[1] ?? 0) - 1
    : -1;
}

/** @param {Node} parent @param {string} tag @param {string} part */
function add(parent, tag, part) {
  const element = parent.appendChild(document.createElement(tag));
  element.part.add(part);
  element.className = part;
  return element;
}

export class Strip {
  #list;
  #announcement;
  #timer = 0;
  #onChoose;

  /** @param {ShadowRoot} root @param {(rank: number) => void} onChoose */
  constructor(root, onChoose) {
    this.#onChoose = onChoose;
    this.#list = add(root, "div", "list");
    this.#list.role = "group";
    this.#list.ariaLabel = "Suggestions";
    // The field keeps the focus, and so a phone keeps its keyboard.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#announcement = add(root, "div", "announcement");
    this.#announcement.ariaLive = "polite";
  }

  /** @param {number} count @param {string} keys */
  arrange(count, keys) {
    this.#list.replaceChildren();
    this.#list.hidden = !count;
    for (let rank = 0; rank < count; rank++) {
      const button = add(this.#list, "button", "suggestion");
      const key = { function: `F${rank + 1}`, digits: `${rank + 1}` }[keys] ?? "";
      Object.assign(button, {
        type: "button",
        ariaKeyShortcuts: key || null,
        onclick: () => this.#onChoose(rank),
      });
      add(button, "bdi", "word");
      Object.assign(add(button, "span", "key"), { textContent: key, ariaHidden: "true" });
      add(button, "span", "score");
    }
  }

  /** @param {Suggestion[]} suggestions @param {boolean} announce */
  show(suggestions, announce) {
    for (const [rank, button] of this.#list.querySelectorAll("button").entries()) {
      const [word, , points] = button.children;
      const suggestion = suggestions.at(rank);
      button.disabled = !suggestion;
      button.classList.toggle("long", (suggestion?.word.length ?? 0) > 9);
      button.style.setProperty("--share", String(suggestion?.probability ?? 0));
      word.textContent = suggestion?.word ?? "";
      points.textContent = suggestion ? score(suggestion.probability) : "";
    }
    clearTimeout(this.#timer);
    if (!announce || !suggestions.length) return;
    const say = () => (this.#announcement.textContent = `Suggestion: ${suggestions[0].word}`);
    this.#timer = setTimeout(say, ANNOUNCE_AFTER);
  }
}
