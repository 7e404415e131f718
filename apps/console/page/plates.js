// The form that a calibration or a qualification begins with.
import { h } from "./dom.js";
import { tell } from "./library.js";
import { keep, kept } from "./store.js";
import {
  button,
  chosen,
  decimal,
  field,
  fileField,
  form,
  more,
  numberOf,
  select,
  submit,
  tick,
  ticked,
  whole,
} from "./widgets.js";
import { options } from "./words.js";

/**
 * Each value is what was typed here, and else what the instrument was last given.
 * @param {Known} instrument
 */
function entries({ info, plates }) {
  const { wavelength, greys = [], ...own } = plates ?? {};
  /** @type {Record<string, unknown>} */
  const last = { ...own, ...wavelength, bands_nm: wavelength?.bands_nm?.join("; "), greys: greys.length };
  greys.forEach((grey, index) => Object.entries(grey).forEach(([name, value]) => (last[name + index] = value)));
  const key = (/** @type {string} */ name) => `${info.serial}/${name}`;
  const initial = (/** @type {string} */ name) => String(last[name] ?? "");
  const text = (/** @type {string} */ name) => kept(key(name), initial(name)).trim();
  return {
    key,
    text,
    number: (/** @type {string} */ name) => numberOf(text(name)),
    reflectance: (/** @type {string} */ name) => text(name).replace(/^(\d*),(\d+\s*%?)$/, "$1.$2"),
    list: (/** @type {string} */ name) =>
      text(name)
        .split(/\s*;\s*/)
        .filter(Boolean),
    greys: [...Array(Number(text("greys"))).keys()],
    field: (/** @type {string} */ label, /** @type {string} */ name, more = {}) =>
      field(label, key(name), { initial: initial(name), ...more }),
    file: (/** @type {string} */ label, /** @type {string} */ name, more = {}) =>
      fileField(label, key(name), ".csv", { initial: initial(name), ...more }),
  };
}

/** @param {Known} instrument */
const kindOf = (instrument) => chosen(entries(instrument).key("kind"), ["calibration", "qualification"]);

/**
 * @param {Known} instrument
 * @param {{fresh?: boolean, accept_marks?: boolean, kind?: string}} [changes]
 */
export async function begin(instrument, changes = {}) {
  const { key, text, number, reflectance, list, greys } = entries(instrument);
  const kind = changes.kind ?? kindOf(instrument);
  const qualifies = kind === "qualification";
  const isHead = instrument.info.kind === "head";
  const own = isHead
    ? {
        dark: reflectance("dark"),
        dark_serial: text("dark_serial"),
        dot_pitch_mm: number("dot_pitch_mm"),
        dots_serial: text("dots_serial"),
      }
    : {
        wavelength: {
          serial: text("serial"),
          position: number("position"),
          bands_nm: list("bands_nm").map(numberOf),
          band_fraction: number("band_fraction"),
        },
        greys: greys.map((i) => ({
          serial: text(`serial${i}`),
          position: number(`position${i}`),
          reflectance: reflectance(`reflectance${i}`),
        })),
      };
  await tell(instrument, "POST", "procedure", {
    kind,
    plates: { white: reflectance("white"), white_serial: text("white_serial"), ...own },
    tiles: qualifies ? [] : list("tiles"),
    fresh: ticked(key("fresh")),
    accept_marks: ticked(key("accept_marks")),
    valid_hours: number("valid_hours"),
    profile: text("profile"),
    correct_axis: qualifies && ticked(key("correct_axis")),
    ...changes,
  });
  // These waive a check or change the instrument, and so hold only once.
  for (const name of ["fresh", "correct_axis"]) keep(key(name), null);
}

/** @param {ReturnType<typeof entries>} entry */
function standards(entry) {
  const setGreys = (/** @type {number} */ change) => () => keep(entry.key("greys"), entry.greys.length + change);
  const changer = { ...whole, placeholder: "By hand" };
  return more(
    "Standards",
    h("small", {}, "A test whose standard you lack is skipped."),
    entry.field("Wavelength standard: its bands, in nm", "bands_nm", { placeholder: "Such as 1261.2; 1681.4" }),
    h(
      "div.row",
      {},
      entry.field("Serial number", "serial"),
      entry.field("Changer place", "position", changer),
      entry.field("Band's top", "band_fraction", { ...decimal, placeholder: "0.1" }),
    ),
    entry.greys.map((i) => [
      entry.file(`Grey standard ${i + 1}: reflectance`, `reflectance${i}`, { placeholder: "Such as 10%" }),
      h(
        "div.row",
        {},
        entry.field("Serial number", `serial${i}`),
        entry.field("Changer place", `position${i}`, changer),
      ),
    ]),
    h(
      "div.row",
      {},
      button("Add a grey", setGreys(1)),
      button("Remove the last", setGreys(-1), { disabled: entry.greys.length === 0 }),
    ),
  );
}

/** @param {Known} instrument */
export function platesForm(instrument) {
  const entry = entries(instrument);
  const isHead = instrument.info.kind === "head";
  const qualifies = kindOf(instrument) === "qualification";
  const hint =
    "From its certificate: one value, or a CSV file of wavelengths and values. Without it, results are relative to this plate.";
  return form(
    "plates",
    () => begin(instrument),
    select("Procedure", entry.key("kind"), [
      ["calibration", "Calibration, before measuring"],
      ["qualification", "Qualification, to test its performance"],
    ]),
    entry.file("White plate's reflectance", "white", { placeholder: "Such as 99%", hint }),
    isHead && entry.file("Dark plate's reflectance", "dark", { placeholder: "Such as 2%" }),
    isHead &&
      entry.field(`${options["--dot-pitch"]}, in mm`, "dot_pitch_mm", {
        ...decimal,
        hint: "From centre to centre. Not needed if the head has its own plate.",
      }),
    tick(options["--fresh"], entry.key("fresh")),
    qualifies && !isHead && standards(entry),
    more(
      "Serial numbers and more",
      h(
        "div.row",
        {},
        entry.field("White", "white_serial"),
        isHead && entry.field("Dark", "dark_serial"),
        isHead && entry.field("Dotted", "dots_serial"),
      ),
      !qualifies && entry.field("Valid for, in hours", "valid_hours", { ...decimal, placeholder: isHead ? "24" : "4" }),
      !qualifies &&
        isHead &&
        entry.file(options["--tile"], "tiles", {
          multiple: true,
          hint: "Their spectra, to verify which LED is which.",
        }),
      isHead && tick("Marks on the white stay put when it is turned", entry.key("accept_marks")),
      qualifies && fileField("Your own limits", entry.key("profile"), ".toml", { placeholder: "Albedo's defaults" }),
      qualifies && !isHead && tick("Correct the axis from the next calibration on", entry.key("correct_axis")),
    ),
    submit(qualifies ? "Begin qualification" : "Begin calibration"),
  );
}
