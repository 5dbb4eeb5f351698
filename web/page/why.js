// The "why this word" panel.
import { attempt, box, byId, make } from "./dom.js";
import { onSuggestions, suggester } from "./writing.js";

/** @typedef {{order: number, ngram: string[], found: boolean, score: number}} Match */

const SOURCES = {
  tables: "N-gram tables",
  context: "Context model",
  document: "This text",
  learned: "Your words",
};
const panel = byId("why", HTMLDetailsElement);
const chooser = byId("why-word", HTMLSelectElement);
/** @type {import("./writing.js").Shown | null} */
let shown = null;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(share < 0.01 ? 2 : 1)}%`;

/** @param {string} heading @param {(Node | string)[]} cells */
const row = (heading, ...cells) =>
  make(
    "tr",
    {},
    make("th", { scope: "row" }, heading),
    ...cells.map((cell) => make("td", {}, cell)),
  );

async function explain() {
  const asked = shown;
  if (!panel.open || !asked) return;
  box("why-body").hidden = !chooser.value;
  if (!chooser.value) return;
  /** @type {{read_as: string[], matches: Match[], parts: Record<string, number>}} */
  const { read_as, matches, parts } = await suggester.ask("explain", asked.caret, {
    word: chooser.value,
  });
  if (asked !== shown) return;
  box("why-read").replaceChildren(...read_as.flatMap((token) => [make("code", {}, token), " "]));
  box("why-orders").replaceChildren(
    ...matches.map(({ order, ngram, found, score }) =>
      row(String(order), make("bdi", {}, ngram.join(" ")), found ? "yes" : "no", percent(score)),
    ),
  );
  const max = Object.values(parts).reduce((sum, part) => sum + part) || 1;
  box("why-parts").replaceChildren(
    ...Object.entries(SOURCES).map(([name, label]) =>
      row(
        label,
        make("meter", { max, value: parts[name], ariaLabel: label }),
        percent(parts[name]),
      ),
    ),
  );
}

function list() {
  if (!panel.open || !shown) return;
  chooser.replaceChildren(...shown.suggestions.map(({ word }) => new Option(word)));
  attempt(explain);
}

export function setUpWhy() {
  onSuggestions((latest) => ((shown = latest), list()));
  panel.addEventListener("toggle", list);
  chooser.addEventListener("change", () => attempt(explain));
}
