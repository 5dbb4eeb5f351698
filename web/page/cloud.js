// The word cloud. It is redrawn in pauses, and a word keeps its place while it is being typed.
import { score } from "../element/strip.js";
import { box, keepFocus, make, rove } from "./dom.js";
import { settings } from "./settings.js";
import { onSuggestions, suggester } from "./writing.js";

/** @typedef {import("../foreword.js").Suggestion} Suggestion */
/** @typedef {{x: number, y: number, width: number, height: number, size: number}} Place */

const WORDS = 40;
const REST = 180; // ms: drawn between quick keys, it would cost each of them a frame
const GRID = 7; // px between the places that are tried
const [SMALLEST, LARGEST] = [0.85, 3.2]; // rem
const LEAST_TARGET = 25; // px
const cloud = box("cloud");
const ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas", {}).getContext("2d"));
/** @type {Map<string, Place>} */
let places = new Map();
let spiral = { shape: "", points: /** @type {number[][]} */ ([]) };

/** Points from the centre outwards, and then on down the page. @param {number} width @param {number} height */
function spiralOf(width, height) {
  if (spiral.shape !== `${width} ${height}`) {
    const points = [];
    for (let y = 0; y < 3 * height; y += GRID) {
      for (let x = 0; x < width; x += GRID) {
        points.push([
          x,
          y,
          Math.hypot(x / width - 0.5, y / height - 0.5) + Math.max(0, y - height + 12),
        ]);
      }
    }
    spiral = { shape: `${width} ${height}`, points: points.sort((a, b) => a[2] - b[2]) };
  }
  return spiral.points;
}

/** @param {Suggestion[]} suggestions @param {number} width @param {number} height @param {Map<string, Place>} earlier */
function layOut(suggestions, width, height, earlier) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  ruler.font = `600 100px ${getComputedStyle(cloud).fontFamily}`;
  const largest = Math.min(LARGEST, width / rem / 9);
  /** @type {Place[]} */
  const taken = [];
  let blocker = 0;
  const hits = (/** @type {Place} */ a, /** @type {Place | undefined} */ b) =>
    !!b &&
    2 * Math.abs(a.x - b.x) < a.width + b.width + 2 &&
    2 * Math.abs(a.y - b.y) < a.height + b.height + 2;
  /** @param {Place} place */
  const fits = (place) =>
    2 * Math.abs(place.x - width / 2) <= width - place.width + GRID &&
    place.y >= place.height / 2 &&
    !hits(place, taken[blocker]) &&
    (blocker = taken.findIndex((other) => hits(place, other))) < 0;
  for (const { word, probability } of suggestions) {
    const span = ruler.measureText(word).width / 100;
    const share = Math.sqrt(probability / (suggestions[0].probability || 1));
    const size = Math.min(rem * (SMALLEST + (largest - SMALLEST) * share), (width - 12) / span);
    const place = { x: 0, y: -1, ...earlier.get(word.toLowerCase()), size };
    const sized = {
      ...place,
      width: Math.max(span * size + 10, LEAST_TARGET),
      height: Math.max(1.15 * size, LEAST_TARGET),
    };
    for (const [x, y] of spiralOf(width, height)) {
      if (fits(sized)) break;
      [sized.x, sized.y] = [x, y];
    }
    taken.push(sized);
  }
  return taken;
}

/** @param {Suggestion[]} suggestions @param {import("../element/field.js").Caret} caret */
function draw(suggestions, caret) {
  const isSameWord = !!suggestions[0]?.delete_left;
  const height = parseFloat(getComputedStyle(cloud).minHeight);
  const taken = layOut(suggestions, cloud.clientWidth, height, isSameWord ? places : new Map());
  places = new Map(suggestions.map(({ word }, rank) => [word.toLowerCase(), taken[rank]]));
  const hadFocus = cloud.contains(document.activeElement);
  const buttons = suggestions.map((suggestion, rank) => {
    const { x, y, width, height, size } = taken[rank];
    const title = `Score ${score(suggestion.probability)}`;
    const onclick = () => suggester.apply(suggestion, caret);
    const className = rank < 3 ? "leading" : rank < 12 ? "" : "trailing";
    const button = make(
      "button",
      { type: "button", tabIndex: rank ? -1 : 0, dir: "auto", title, className, onclick },
      suggestion.word,
    );
    const geometry = { left: x - width / 2, top: y - height / 2, width, height, fontSize: size };
    for (const [name, pixels] of Object.entries(geometry))
      Reflect.set(button.style, name, `${pixels}px`);
    return button;
  });
  cloud.replaceChildren(...buttons);
  cloud.style.height = `${Math.max(0, ...taken.map(({ y, height }) => y + height / 2))}px`;
  if (hadFocus) buttons[0]?.focus();
  box("cloud-text").textContent = suggestions
    .map((s) => `${s.word} (${score(s.probability)})`)
    .join(", ");
}

export function setUpCloud() {
  let [timer, latest, width] = [0, 0, 0];
  keepFocus(cloud);
  rove(cloud);
  onSuggestions(({ caret }) => {
    const mine = ++latest;
    clearTimeout(timer);
    if (settings.mode === "basic") return;
    timer = setTimeout(async () => {
      const suggestions = await suggester
        .suggest(caret.before, { k: WORDS, after: caret.after })
        .catch(() => []);
      if (mine === latest) draw(suggestions, caret);
    }, REST);
  });
  new ResizeObserver(() => {
    if (width !== cloud.clientWidth) suggester.refresh();
    width = cloud.clientWidth;
  }).observe(cloud);
}
