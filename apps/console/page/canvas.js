// Seeds to click, to drag a box around, or to reach with the arrow keys.
import { h, lazy } from "./dom.js";
import { redraw } from "./store.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** Okabe and Ito's colours are in the style sheet. Further classes repeat them with dashes. */
const colours = 7;

/**
 * The style of a seed of that class.
 * @param {string} name
 * @param {string[]} classes
 */
export function styleOf(name, classes) {
  const index = classes.indexOf(name);
  if (index < 0) return name === "unknown" || name === "invalid" ? name : "unlabelled";
  return `colour${index % colours}.round${Math.min(Math.floor(index / colours), 2)}`;
}

/**
 * Classes have numbers too, so that nothing rests on colour alone.
 * @param {string} name
 * @param {string[]} classes
 */
export const markOf = (name, classes) =>
  classes.indexOf(name) + 1 || (name === "unknown" ? "?" : name === "invalid" ? "!" : "");

/**
 * @param {string} name
 * @param {string[]} classes
 */
export const legendEntry = (name, classes) =>
  h(
    "span.entry",
    {},
    h(`span.swatch.${styleOf(name, classes)}`, { "aria-hidden": "true" }, markOf(name, classes)),
    name || "no label",
  );

/** @type {{from: Point, to: Point, seed?: Placed} | undefined} */
let drag;

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {Box}
 */
const boxOf = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x) + 1,
  height: Math.abs(a.y - b.y) + 1,
});

/** @param {Placed} seed */
function reachOf({ x, y, outline }) {
  const corners = outline.split(" ").map((corner) => corner.split(",").map(Number));
  return Math.max(...corners.map(([across, down]) => Math.hypot(across - x, down - y)));
}

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Placed[]} seeds
 * @param {Placed} from
 * @param {[number, number]} direction
 */
function neighbour(seeds, from, [right, down]) {
  const ahead = (/** @type {Point} */ to) => (to.x - from.x) * right + (to.y - from.y) * down;
  const cost = (/** @type {Point} */ to) => ahead(to) + 3 * Math.abs((to.x - from.x) * down + (to.y - from.y) * right);
  return (
    seeds
      .filter((seed) => ahead(seed) > 0)
      .sort((a, b) => cost(a) - cost(b))
      .at(0) ?? from
  );
}

/**
 * @param {Placed[]} seeds
 * @param {(seed: Seed) => string} classOf
 * @param {string[]} classes
 * @param {Placed | undefined} current
 * @param {number} size of the classes' numbers; 0 where there is no room for them
 */
function drawSeeds(seeds, classOf, classes, current, size) {
  const outlines = seeds.map((seed) =>
    h(`polygon.${styleOf(classOf(seed), classes)}`, {
      id: seed.id,
      points: seed.outline,
      role: "option",
      "aria-label": `${seed.id}: ${classOf(seed) || "no class"}`,
      "aria-selected": String(seed === current),
    }),
  );
  if (size === 0) return [h("g.seeds", {}, outlines)];
  const marks = seeds.map((seed) => {
    const [{ x, y }, mark] = [seed, markOf(classOf(seed), classes)];
    const disc = mark && [h("circle", { cx: x, cy: y, r: 0.68 * size }), h("text", { x, y }, mark)];
    return h(`g.${styleOf(classOf(seed), classes)}`, {}, disc);
  });
  return [
    h("path.casing", { d: seeds.map(({ outline }) => `M${outline}z`).join("") }),
    h("g.seeds", {}, outlines),
    h("g.marks", { "font-size": size, "aria-hidden": "true" }, marks),
  ];
}

/**
 * @param {object} scene
 * @param {object} scene.source what the seeds' places were read from
 * @param {number} scene.width
 * @param {number} scene.height
 * @param {Child} scene.background
 * @param {Placed[]} scene.seeds
 * @param {(seed: Seed) => string} scene.classOf
 * @param {string[]} scene.classes
 * @param {number} scene.zoom
 * @param {string} scene.look
 * @param {string} [scene.selected] a seed's id
 * @param {Box} [scene.box]
 * @param {(seed: Placed) => void} scene.onSelect
 * @param {(seed: Placed) => void} scene.onPress
 * @param {(box: Box, seeds: Placed[]) => void} scene.onBox
 */
export function canvas({
  source,
  width,
  height,
  background,
  seeds,
  classOf,
  classes,
  zoom,
  look,
  selected,
  box,
  onSelect,
  onPress,
  onBox,
}) {
  const current = seeds.find((seed) => seed.id === selected);

  /** @param {PointerEvent} event */
  function place({ clientX, clientY, currentTarget }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(
      /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse(),
    );
    const within = (/** @type {number} */ value, /** @type {number} */ size) =>
      Math.min(Math.max(Math.round(value), 0), size - 1);
    return { x: within(point.x, width), y: within(point.y, height) };
  }

  function endDrag() {
    if (!drag) return;
    const area = boxOf(drag.from, drag.to);
    const inside = (/** @type {Point} */ { x, y }) =>
      x >= area.x - 1 && x <= area.x + area.width && y >= area.y - 1 && y <= area.y + area.height;
    if (Math.max(area.width, area.height) > Math.max(width, height) / 80 / zoom) onBox(area, seeds.filter(inside));
    else if (drag.seed) onPress(drag.seed);
    drag = undefined;
    redraw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const rounded = (/** @type {Point} */ { x, y }) => ({ x: Math.round(x), y: Math.round(y) });
    if (event.key in arrows && seeds.length > 0) {
      const next = current ? neighbour(seeds, current, arrows[event.key]) : seeds[0];
      drag = event.shiftKey
        ? { from: drag?.from ?? rounded(current ?? next), to: rounded(next), seed: next }
        : undefined;
      onSelect(next);
      document.getElementById(next.id)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (event.key === "Enter" || event.key === " ") {
      if (drag) endDrag();
      else if (current) onPress(current);
    } else if (event.key === "Escape") drag = undefined;
    else return;
    event.preventDefault();
    redraw();
  }

  const pointer = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (event.button !== 0) return;
      drag = {
        from: place(event),
        to: place(event),
        seed: seeds.find((seed) => seed.id === /** @type {Element} */ (event.target).id),
      };
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (!drag || event.buttons !== 1) return;
      drag.to = place(event);
      redraw();
    },
    onpointerup: endDrag,
  };
  const size = width / 50 / zoom;
  const frame = drag ? boxOf(drag.from, drag.to) : box;
  return h(
    `svg.canvas.zoom${zoom}.${look.toLowerCase()}`,
    {
      viewBox: `-0.5 -0.5 ${width} ${height}`,
      tabindex: 0,
      role: "listbox",
      "aria-label": "Seeds",
      "aria-activedescendant": current?.id,
      onkeydown,
      ...pointer,
    },
    background,
    lazy([source, seeds.map(classOf).join("\n"), classes.join("\n"), zoom, current?.id], () =>
      drawSeeds(seeds, classOf, classes, current, seeds.length <= 160 * zoom * zoom ? size : 0),
    ),
    current && h("circle.cursor", { cx: current.x, cy: current.y, r: reachOf(current) + size / 3 }),
    frame && h("rect.cursor", frame),
  );
}
