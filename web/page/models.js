// Chooses the model: one that the site carries, or a file of the writer's own.
import config from "../config.js";
import { modelAddress } from "../element/element.js";
import { acquire } from "../element/engine.js";
import { read, remove, write } from "../element/store.js";
import { box, byId, onClick, onFiles, say } from "./dom.js";
import { changeSettings, onSettings, settings } from "./settings.js";
import { suggester } from "./writing.js";

const OWN = "own file";
const KEY = "model";
const MOST_BYTES = 64_000_000;
/** @type {{name: string, zip: Blob} | null} */
let own = null;
/** @type {string | Blob | null} */
let inUse = null;

function use() {
  const carried = config.models.find(({ name }) => name === settings.model) ?? config.models[0];
  const file = settings.model === OWN ? own : null;
  const chooser = byId("model", HTMLSelectElement);
  chooser.replaceChildren(...config.models.map(({ name }) => new Option(name)));
  if (own) chooser.append(new Option(own.name, OWN));
  chooser.value = file ? OWN : carried.name;
  box("model-choice").hidden = chooser.length < 2;
  box("remove-model").hidden = !own;
  const source = file?.zip ?? modelAddress(carried.url);
  if (source === inUse) return;
  inUse = source;
  if (!file) suggester.setAttribute("model", String(source));
  suggester.modelFile = file?.zip ?? null;
}

/** The file is loaded whole before it takes the place of anything. @param {File} file */
async function open(file) {
  if (file.size > MOST_BYTES)
    throw new Error(`${file.name} is over the limit of ${MOST_BYTES / 1e6} MB.`);
  say(`Opening ${file.name}…`);
  const bytes = await file.arrayBuffer();
  const zip = new Blob([bytes]);
  const trial = acquire(zip);
  try {
    while (["loading", "improving"].includes(trial.status.state)) await trial.nextStatus();
    if (trial.status.state !== "ready")
      throw new Error(`${file.name} was not opened. ${trial.cause}`);
    own = { name: file.name, zip };
    const isKept =
      !settings.private &&
      (await write(KEY, { version: 1, name: file.name, bytes }).then(
        () => true,
        () => false,
      ));
    changeSettings({ model: OWN });
    say(
      isKept
        ? `Now using ${file.name}.`
        : `Using ${file.name} until this tab closes: it is not stored.`,
    );
  } finally {
    trial.release();
  }
}

export async function setUpModels() {
  const restored = read(KEY).then(
    (stored) => (own = stored ? { name: stored.name, zip: new Blob([stored.bytes]) } : null),
    () => null,
  );
  if (settings.model === OWN) await restored;
  onSettings(use);
  restored.then(use);
  onFiles("model-file", open);
  onClick("remove-model", async () => {
    await remove(KEY);
    own = null;
    changeSettings({ model: "" });
  });
}
