// A run's trays or kernels, and the spectrum of what was picked in them.
import { route } from "./api.js";
import { canvas } from "./canvas.js";
import { h, lazy } from "./dom.js";
import { keep, kept, load, now, redraw } from "./store.js";
import { button, card, chosen, named, pictureSource, plotImage, problem, select, vacancy } from "./widgets.js";
import { counted, figure, percent, sentence } from "./words.js";

/**
 * @typedef {object} Subject
 * @property {Run} run
 * @property {Measurement | null} [live] if it is being measured
 * @property {string[]} classes
 * @property {"label" | "predicted"} by
 * @property {{model: string, resample: boolean}} [query] classifies it anew
 * @property {(seeds: Seed[]) => void} [onLabel]
 */

/**
 * @typedef {object} Sheet a tray, or a page of kernels
 * @property {object} source
 * @property {number} width
 * @property {number} height
 * @property {Child} background
 * @property {Placed[]} seeds
 * @property {Child} tools
 * @property {string} note
 * @property {number} [capture]
 * @property {boolean} pending
 */

const looks = ["Outlined", "Filled", "Plain"];
const columns = 12;
const kernelsShown = 60;

/** @type {{run: string, capture: number, seed?: string, box?: import("./canvas.js").Box} | undefined} */
let picked;

/**
 * Without a choice it follows the last one.
 * @param {Run} run
 * @param {number} last
 */
function paging({ id }, last) {
  const key = `page of ${id}`;
  const pinned = Number(kept(key)) < last ? Number(kept(key)) : 0;
  const page = pinned || last;
  const turn = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {number} */ to) =>
    button(sign, () => keep(key, to < last ? to : null), {
      label,
      look: "plain.small",
      disabled: to < 1 || to > last || to === page,
    });
  /** @param {string} text */
  const pager = (text) =>
    h(
      "div.row.pager",
      {},
      turn("«", "First", 1),
      turn("‹", "Previous", page - 1),
      h("h2", { "aria-live": "polite" }, text),
      turn("›", "Next", page + 1),
      turn("»", "Newest", last),
    );
  return { pinned, page, pager };
}

/**
 * @param {Subject} subject
 * @param {number} first
 * @param {number} count
 * @returns {Loaded<{seeds: Seed[]}>}
 */
function storedSeeds({ run, live, query }, first, count) {
  const stamp = [Math.min(live?.captures ?? run.captures, first + count), now.state?.changes];
  return load("seeds", route(["runs", run.name, "seeds"], { first, count, ...query }), {
    stamp,
    subject: `${run.id} ${first} ${query?.model}`,
  });
}

/**
 * @param {Subject} subject
 * @param {number} zoom
 * @returns {Sheet | string} or why there is none
 */
function traySheet(subject, zoom) {
  const { run, live, query } = subject;
  const last = live?.newest ?? run.captures;
  const { pinned, pager } = paging(run, last);
  const bandKey = `band of ${run.id}`;
  const path = route(["runs", run.name, "captures", pinned || "newest"], {
    side: zoom > 1 ? 2200 : 800,
    band: kept(bandKey),
    ...query,
  });
  /** @type {Loaded<Tray>} */
  const {
    value: tray,
    problem: trouble,
    pending,
  } = load("tray", path, { stamp: pinned || last, subject: `${run.id} ${query?.model}` });
  if (!tray) return trouble;

  const { width, height, bands_nm, picture } = tray.image;
  const labels = new Map(
    subject.onLabel && storedSeeds(subject, tray.number, 1).value?.seeds.map((seed) => [seed.id, seed.label]),
  );
  const bands = bands_nm.map((nm, index) => /** @type {[string, string]} */ ([String(index), `${nm} nm`]));
  return {
    source: tray,
    width,
    height,
    background: lazy([tray], () => [
      h("image", { href: pictureSource(picture), x: -0.5, y: -0.5, width, height, preserveAspectRatio: "none" }),
    ]),
    seeds: tray.seeds.map((seed) => ({ ...seed, label: labels.get(seed.id) ?? seed.label })),
    tools: [
      pager(`Tray ${tray.number} of ${Math.max(last, tray.number)}`),
      select("Band", bandKey, [
        ["", kept(bandKey) ? "Colour" : picture.true_colour ? "True colour" : "False colour"],
        ...bands,
      ]),
      select("Zoom", "zoom", [
        ["1", "Fit"],
        ["2", "2×"],
        ["4", "4×"],
      ]),
      select("Classes", "looks", named(looks)),
    ],
    note: tray.remarks.join(" "),
    capture: tray.number,
    pending,
  };
}

/**
 * Kernels have no picture, so they are laid out in rows, in the order of their measurement.
 * @param {Subject} subject
 * @returns {Sheet | string}
 */
function kernelSheet(subject) {
  const total = subject.live?.captures ?? subject.run.captures;
  const { page, pager } = paging(subject.run, Math.ceil(total / kernelsShown));
  const first = (page - 1) * kernelsShown + 1;
  const { value, problem: trouble } = storedSeeds(subject, first, kernelsShown);
  if (!value) return trouble;
  const seeds = value.seeds.map((seed, index) => {
    const [x, y] = [50 + 100 * (index % columns), 45 + 100 * Math.floor(index / columns)];
    const corners = Array.from(
      { length: 24 },
      (_, i) => `${x + 38 * Math.cos((i * Math.PI) / 12)},${y + 25 * Math.sin((i * Math.PI) / 12)}`,
    );
    return { ...seed, x, y, outline: corners.join(" ") };
  });
  return {
    source: value,
    width: 100 * columns,
    height: 10 + (100 * kernelsShown) / columns,
    background: h(
      "g.numbers",
      { "aria-hidden": "true" },
      seeds.map(({ x, y, capture, flag }) => h("text", { x, y: y + 44 }, flag || capture)),
    ),
    seeds,
    tools: pager(`Kernels ${first} to ${first + seeds.length - 1} of ${total}`),
    note: "",
    pending: false,
  };
}

/**
 * @param {Run} run
 * @param {Seed | undefined} seed
 * @param {typeof picked} region
 */
function spectrumCard(run, seed, region) {
  const { box } = region ?? {};
  const capture = box ? region?.capture : seed?.capture;
  if (!capture) return card("Spectrum", h("p.muted", {}, "Pick a seed, or drag a box, to see its spectrum."));
  const query = box ? { region: [box.x, box.y, box.width, box.height].join() } : { seed: seed?.id };
  /** @type {Loaded<{plot: Plot}>} */
  const {
    value,
    problem: trouble,
    pending,
  } = load("spectrum", route(["runs", run.name, "captures", capture, "spectrum"], query), { subject: run.id });
  const about = [
    seed?.label && `labelled ${seed.label}`,
    seed?.predicted &&
      `taken for ${seed.predicted}${seed.predicted === seed.best ? ` (${percent(seed.confidence, 0)})` : ""}`,
    seed?.length_mm && `${figure(seed.length_mm)} × ${figure(seed.width_mm)} mm`,
    seed?.flag,
  ];
  return h(
    "section.card.spectrum",
    {},
    h(
      "h2",
      {},
      box
        ? `Mean of ${box.width} × ${box.height} pixels`
        : run.kind === "head"
          ? `Seed ${seed?.id}`
          : `Kernel ${capture}`,
    ),
    !box && h("small", {}, about.filter(Boolean).join(" · ")),
    h("div", { "aria-busy": String(pending) }, value ? plotImage(value.plot) : problem(trouble)),
  );
}

/**
 * @param {Subject} subject
 * @returns {{stage: Child, spectrum: Child, seeds: Seed[], capture?: number}}
 */
export function viewer(subject) {
  const { run, live, classes, by, onLabel } = subject;
  const isHead = run.kind === "head";
  const zoom = isHead ? Number(chosen("zoom", ["1", "2", "4"])) : 1;
  const nothing = (/** @type {Child} */ content) => ({ stage: h("div.stage", {}, content), spectrum: null, seeds: [] });
  if (((isHead ? live?.newest : live?.captures) ?? run.captures) === 0)
    return nothing(
      vacancy(
        "Nothing captured yet",
        live ? "The first sample shows here as soon as it is taken." : "This run is empty.",
      ),
    );
  const sheet = isHead ? traySheet(subject, zoom) : kernelSheet(subject);
  if (typeof sheet === "string") return nothing(problem(sheet) || h("div.view", {}, h("p", {}, "Reading…")));

  const own = picked?.run === run.id && (!isHead || picked.capture === sheet.capture) ? picked : undefined;
  const seed = sheet.seeds.find(({ id }) => id === own?.seed) ?? (isHead ? undefined : sheet.seeds.at(-1));
  const onSelect = (/** @type {Seed} */ { id, capture }) => {
    picked = { run: run.id, capture, seed: id };
    redraw();
  };
  const drawing = canvas({
    ...sheet,
    classOf: (each) => each[by],
    classes,
    zoom,
    look: isHead ? chosen("looks", looks) : "Filled",
    selected: own?.seed,
    box: own?.box,
    onSelect,
    onPress: (each) => {
      onSelect(each);
      onLabel?.([each]);
    },
    onBox: (box, seeds) => {
      if (onLabel) onLabel(seeds);
      else if (sheet.capture) picked = { run: run.id, capture: sheet.capture, box };
    },
  });
  const help = `${counted(sheet.seeds.length, run.simulated ? "simulated seed" : "seed")}. Arrow keys move${onLabel ? ", Enter labels, 0 to 9 choose a class" : isHead ? "; with Shift and then Enter they draw a box" : ""}.`;
  const spectrum = spectrumCard(run, seed, own);
  const stage = h(
    "div.stage",
    {},
    h("div.row.tools", {}, sheet.tools),
    h(isHead ? "div.view" : "div.view.kernels", { "aria-busy": String(sheet.pending && !live) }, drawing),
    sheet.note ? h("small.remark", { role: "status" }, sentence(sheet.note)) : h("small", {}, help),
    !isHead && spectrum,
  );
  return { stage, spectrum: isHead && spectrum, seeds: sheet.seeds, capture: sheet.capture };
}
