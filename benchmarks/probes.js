// Stopwatches that browser.py puts into the page and into its worker.

/** Times the worker's own handler, JSON and all. Its clock ticks in 0.1 ms. @param {string[]} texts */
async function timeRequests(texts) {
  const post = self.postMessage;
  const times = [];
  const settings = { auto_space: true, allow_profanity: false, spelling_help: true };
  self.postMessage = (reply) => {
    if (reply.error) throw new Error(reply.error);
  };
  for (const before of texts) {
    const data = { name: "suggest", args: { before, after: "", k: 5, settings } };
    const began = performance.now();
    await self.onmessage?.(new MessageEvent("message", { data }));
    times.push(performance.now() - began);
  }
  self.postMessage = post;
  return times;
}

function watchPage() {
  /** @type {number[]} */
  const paints = [];
  /** @type {number[]} */
  let waiting = [];
  const found = Object.assign(self, { paints, started: 0, whole: 0, holdUp: 0 });
  const editor = () => /** @type {HTMLTextAreaElement} */ (document.getElementById("editor"));
  const setText = (/** @type {[string, number]} */ [text, caret]) => {
    editor().value = text;
    editor().setSelectionRange(caret, caret);
    editor().dispatchEvent(new InputEvent("input", { bubbles: true }));
  };
  const nothing = { detail: { suggestions: [] } };
  const answer = () => dispatchEvent(new CustomEvent("foreword-suggestions", nothing));
  Object.assign(self, { setText, answerAtOnce: () => addEventListener("input", answer) });
  addEventListener("keydown", (event) => waiting.push(event.timeStamp), true);
  addEventListener("foreword-suggestions", (event) => {
    const keys = waiting;
    const { suggestions, caret } = /** @type {CustomEvent} */ (event).detail;
    waiting = [];
    if (suggestions.length && caret.before) found.started ||= performance.now();
    // A message posted from a frame's callback arrives once that frame is painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => paints.push(...keys.map((key) => performance.now() - key));
    requestAnimationFrame(() => port2.postMessage(null));
  });
  if (location.search !== "?typed" || location.pathname.includes("stock")) return;
  addEventListener("DOMContentLoaded", () => setText(["I would like to ", 16]));
  const poll = setInterval(async () => {
    const element = document.querySelector("foreword-suggest");
    if (!element || !found.started) return;
    if (element.status.state === "ready") clearInterval(poll);
    const began = (found.whole = performance.now());
    await element.suggest("I would like to h");
    found.holdUp = Math.max(found.holdUp, performance.now() - began);
  }, 30);
}

if (self.document) watchPage();
else Object.assign(self, { timeRequests });
