// Has the service worker cache the whole release, and offers a new one when it is whole too.
import { attempt, box } from "./dom.js";
import { saveDraft } from "./draft.js";
import { settings } from "./settings.js";
import { waitingRelease } from "./waiting-release.js";
import { editor } from "./writing.js";

const LABELS = {
  saving: "Saving for offline use…",
  ready: "Works offline",
  failed: "Not saved for offline use",
};
const TAKE_OVER_MS = 3000; // after this, the old release starts after all
const { serviceWorker } = navigator;

/** @param {keyof typeof LABELS} state */
function show(state) {
  document.documentElement.dataset.offline = state;
  box("offline").textContent = LABELS[state];
}

/** @param {ServiceWorker} worker @param {string} message @returns {Promise<boolean>} */
function ask(worker, message) {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(message, [port2]);
  });
}

/** @param {ServiceWorker | null} worker @returns {Promise<void>} */
function settled(worker) {
  return new Promise((resolve) => {
    const check = () =>
      worker?.state === "installing" || worker?.state === "activating" || resolve();
    worker?.addEventListener("statechange", check);
    check();
  });
}

/** @param {ServiceWorkerRegistration} registration */
async function update({ waiting }) {
  if (!waiting) return;
  if (!(await saveDraft()) && editor.value)
    throw new Error("Your text is not saved. Copy it, clear it, and then update.");
  const reload = () => saveDraft().then(() => location.reload());
  serviceWorker.addEventListener("controllerchange", reload, { once: true });
  if (await ask(waiting, "take over")) return;
  serviceWorker.removeEventListener("controllerchange", reload);
  throw new Error("Close Foreword's other tabs, and then update.");
}

/**
 * A release that is waiting when the page opens takes over at once.
 * @param {Promise<unknown>} draftRestored
 */
export async function takeWaitingRelease(draftRestored) {
  const registration = await waitingRelease;
  if (!registration) return;
  await draftRestored;
  await update(registration);
  await new Promise((resolve) => setTimeout(resolve, TAKE_OVER_MS));
}

/** Called once the model has loaded, so that the two do not compete for the connection. */
export async function keepOffline() {
  if (!serviceWorker) return show("failed");
  show("saving");
  try {
    const registration = await serviceWorker.register("sw.js");
    const offer = async () => {
      await settled(registration.installing);
      box("update").hidden = !(registration.waiting && registration.active);
    };
    registration.onupdatefound = offer;
    box("update-now").onclick = () => attempt(() => update(registration));
    document.onvisibilitychange = window.ononline = () => registration.update().catch(() => {});
    if (!registration.active) await settled(registration.installing);
    const worker = registration.active ?? registration.waiting;
    while (worker && !["activated", "redundant"].includes(worker.state)) {
      await new Promise((resolve) =>
        worker.addEventListener("statechange", resolve, { once: true }),
      );
    }
    show(worker?.state === "activated" && (await ask(worker, "fill")) ? "ready" : "failed");
    offer();
    // Without this, a browser short of space may evict drafts and learned words.
    const persist = () => settings.private || navigator.storage?.persist?.();
    editor.addEventListener("input", persist, { once: true });
  } catch {
    show("failed");
  }
  if (document.documentElement.dataset.offline === "failed")
    addEventListener("online", keepOffline, { once: true });
}
