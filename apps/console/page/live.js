// What the instrument sees while a step waits, with aids for exposure and focus.
import { route } from "./api.js";
import { h } from "./dom.js";
import { kept, load, redraw } from "./store.js";
import { badge, card, pictureSource, plotImage, select, tick, ticked } from "./widgets.js";
import { percent, sentence } from "./words.js";

const period = 300;
let timer = 0;
let looks = 0;
let sharpest = { subject: "", value: 0 };

/**
 * @param {string} name
 * @param {number | null} share
 * @param {Child} verdict
 * @param {string} hint
 */
const gauge = (name, share, verdict, hint) =>
  h(
    "div.field",
    {},
    h("div.row.spread", {}, h("span", {}, name), verdict),
    h("meter", { value: share ?? 0, "aria-label": name }),
    h("small", {}, hint),
  );

/** @param {LiveView} view */
function exposure({ fill, saturated, picture }) {
  // Every sensor has a few hot pixels.
  const saturates = saturated > (picture ? 0.002 : 0);
  const verdict = saturates
    ? badge("bad", `${percent(saturated)} saturated`)
    : badge("plain", `${percent(fill, 0)} of the range`);
  const hint = saturates
    ? "Dim the light, or close the aperture."
    : picture
      ? "Nothing saturates. The white should fill over half."
      : "Nothing saturates.";
  return fill !== null && gauge("Exposure", fill, verdict, hint);
}

/**
 * @param {LiveView} view
 * @param {string} subject
 */
function focus({ sharpness }, subject) {
  sharpest = { subject, value: Math.max(sharpness ?? 0, sharpest.subject === subject ? sharpest.value : 0) };
  if (sharpness === null)
    return gauge("Focus", 0, badge("plain", "No edges"), "It needs dots or seeds in the middle of the view.");
  const verdict = badge(
    sharpness < 0.9 * sharpest.value ? "warn" : "plain",
    `${sharpness.toFixed(2)}, best ${sharpest.value.toFixed(2)}`,
  );
  return gauge(
    "Focus",
    sharpness / Math.SQRT2,
    verdict,
    "Turn the lens to where this is highest. If the white was already measured, begin again.",
  );
}

/**
 * The instrument strobes only while this is on a screen.
 * @param {Known} instrument
 * @param {Procedure} procedure
 * @returns {[Child, Child]} the picture, and the aids
 */
export function liveView({ id, info }, { state, step }) {
  const running = state === "waiting" && ticked("live", true) && !document.hidden;
  if (running && !timer)
    timer = setTimeout(() => {
      timer = 0;
      looks += 1;
      redraw();
    }, period);
  const bandKey = `live band of ${id} ${info.serial}`;
  /** @type {Loaded<{view: LiveView | null, problem: string}>} */
  const { value } = load("look", route(["instruments", id, "procedure", "look"], { band: kept(bandKey) }), {
    method: "POST",
    subject: bandKey,
    stamp: running ? looks : state,
  });
  const view = value?.view;
  const bands = view?.bands_nm.map((nm, index) => /** @type {[string, string]} */ ([String(index), `${nm} nm`])) ?? [];
  const shown = view?.picture
    ? h("img.fills", { src: pictureSource(view.picture), alt: "What the head sees now" })
    : view?.spectrum && plotImage(view.spectrum.plot);
  const status =
    state === "measuring"
      ? "Measuring…"
      : value?.problem
        ? sentence(value.problem)
        : state === "lost"
          ? "No picture."
          : "Looking…";
  return [
    h(
      "div.stage",
      {},
      h(
        "div.row.tools",
        {},
        h("h2", {}, "In view now"),
        bands.length > 0 && select("Band", bandKey, bands, String(view?.band)),
        tick("Live", "live", true),
      ),
      h(view?.spectrum ? "div.view.light" : "div.view", {}, shown || h("p", {}, status)),
      h(
        "small",
        {},
        info.kind === "head" ? "One raw frame, lit as for the white. Saturated pixels are magenta." : "One raw scan.",
      ),
    ),
    view && card("", exposure(view), view.picture && focus(view, `${bandKey} ${step} ${view.band}`)),
  ];
}
