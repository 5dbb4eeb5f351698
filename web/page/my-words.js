// The "My words" dialog: learned words, abbreviations and saved phrases.
import { attempt, box, button, byId, download, make, onClick, onFiles, say } from "./dom.js";
import { onSettings, settings } from "./settings.js";
import { engine, suggester } from "./writing.js";

const MOST_TEXT_BYTES = 2_000_000;
const MOST_IMPORT_BYTES = 32_000_000;
const PIECE = /[^]{1,30000}(?:\n|$)|[^]{1,30000}\s|[^]{1,30000}/g; // short requests keep typing quick
const dialog = byId("my-words", HTMLDialogElement);
const search = byId("word-search", HTMLInputElement);

/** @param {string} name @param {string[]} args */
async function change(name, ...args) {
  if (settings.private)
    throw new Error("Private mode stores nothing. Turn it off to change your words.");
  await engine().words.change(name, ...args);
}

/** @param {string} text @param {[label: string, name: string, ...args: string[]][]} choices */
function item(text, ...choices) {
  const buttons = choices.map(([label, name, ...args]) =>
    button(label, () => change(name, ...args), `${label} ${text}`),
  );
  return make("li", {}, make("bdi", {}, text), ...buttons);
}

async function list() {
  if (!dialog.open) return;
  /** @type {{total: number, words: [string, number][], forgotten: string[], blocked: string[], abbreviations: string[][], phrases: string[]}} */
  const found = await engine().call("listing", { search: search.value });
  const hadFocus = document.activeElement?.closest("ul");
  const shown = found.total > found.words.length ? `, the first ${found.words.length} shown` : "";
  box("word-total").textContent = `${found.total.toLocaleString("en")} learned${shown}`;
  box("learned").replaceChildren(
    ...found.words.map(([word, uses]) =>
      item(`${word} ×${uses}`, ["Forget", "forget", word], ["Block", "block", word]),
    ),
  );
  box("barred").replaceChildren(
    ...found.blocked.map((word) => item(`${word} (blocked)`, ["Allow", "allow", word])),
    ...found.forgotten.map((word) => item(`${word} (forgotten)`, ["Allow", "allow", word])),
  );
  box("abbreviations").replaceChildren(
    ...found.abbreviations.map(([short, long]) =>
      item(`${short} → ${long}`, ["Remove", "abbreviate", short, ""]),
    ),
  );
  box("phrases").replaceChildren(
    ...found.phrases.map((phrase) => {
      const entry = item(phrase, ["Remove", "remove_phrase", phrase]);
      entry.lastChild?.before(
        button("Insert", () => (dialog.close(), suggester.type(`${phrase} `)), `Insert ${phrase}`),
      );
      return entry;
    }),
  );
  if (hadFocus) (hadFocus.querySelector("button") ?? search).focus();
}

/** @param {File} file @param {number} most */
async function textOf(file, most) {
  if (file.size > most) throw new Error(`${file.name} is over the limit of ${most / 1e6} MB.`);
  const refusal = new Error(`${file.name} is not plain text in UTF-8. Save it so, and try again.`);
  const decode = (/** @type {ArrayBuffer} */ bytes) =>
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  const text = await file
    .arrayBuffer()
    .then(decode)
    .catch(() => Promise.reject(refusal));
  if (/^(\{\\rtf|%PDF)|\0[^]\0[^]\0/.test(text.slice(0, 1000))) throw refusal;
  return text.replace(/\r\n?/g, "\n");
}

/** @param {File} file */
async function learnFrom(file) {
  if (!settings.learning) throw new Error("Learning is paused. Turn it on in Settings first.");
  const text = await textOf(file, MOST_TEXT_BYTES);
  if (!text.trim()) throw new Error(`${file.name} has no text.`);
  say(`Learning from ${file.name}…`);
  for (const [piece] of text.matchAll(PIECE)) await change("learn", piece);
  say(`Learned from ${file.name}.`);
}

/** @param {string} id @param {string} name */
function onSubmit(id, name) {
  const form = byId(id, HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = [...new FormData(form).values()].map((value) => String(value).trim());
    attempt(() => change(name, ...values).then(() => (form.reset(), say("Saved."))));
  });
}

export function setUpMyWords() {
  onClick("open-words", () => (dialog.showModal(), list()));
  search.addEventListener("input", () => attempt(list));
  suggester.addEventListener("foreword-change", () => attempt(list));
  onSubmit("block-form", "block");
  onSubmit("abbreviation-form", "abbreviate");
  onSubmit("phrase-form", "save_phrase");
  onFiles("learn-file", learnFrom);
  onFiles("import-file", async (file) => {
    await change("import", await textOf(file, MOST_IMPORT_BYTES));
    say(`Merged ${file.name} with your words.`);
  });
  onClick("export-words", async () =>
    download("foreword-words.json", await engine().call("export")),
  );
  onClick("erase-words", async () => {
    if (
      !confirm("Erase all learned words, abbreviations and saved phrases? This cannot be undone.")
    )
      return;
    await change("erase");
    say("Erased.");
  });
  onSettings(() => (box("words-private").hidden = !settings.private));
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", async (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) event.preventDefault();
    for (const file of files) await attempt(() => learnFrom(file));
  });
}
