import { route } from "./api.js";
import { h } from "./dom.js";
import { isCalibrated, unplugged } from "./instruments.js";
import { isMeasuring, tell } from "./library.js";
import { liveView } from "./live.js";
import { begin, platesForm } from "./plates.js";
import { keep, kept, load } from "./store.js";
import {
  action,
  badge,
  card,
  facts,
  field,
  form,
  goTo,
  link,
  more,
  notice,
  plotImage,
  problem,
  submit,
  table,
  vacancy,
} from "./widgets.js";
import { capitalised, figure, options, spelt, when } from "./words.js";

const references = {
  white: "White reference",
  dark: "Dark reference",
  dots: "Dotted plate",
  tile: "Coloured tile",
  standard: "Standard",
};

/** @param {Known} instrument */
function history({ info, calibration, procedure }) {
  /** @type {Loaded<Records>} */
  const { value, problem: trouble } = load("history", route(["history", info.serial]), {
    stamp: [calibration?.id, procedure?.result?.id],
  });
  if (!value) return problem(trouble);
  if (value.records.length === 0)
    return vacancy(
      "Never calibrated",
      "Begin on the right. You are led through one reference at a time, and told if anything is wrong with it.",
    );
  const rows = [...value.records]
    .reverse()
    .map((record) => [
      when(record.time),
      capitalised(record.kind),
      record.passed ? badge("good", "Passed") : badge("bad", "Failed"),
      link("Certificate", route(["history", info.serial, record.id])),
    ]);
  const headings = ["Time", "Kind", "Result", ""];
  const plots = value.plots.map((plot) => h("figure", {}, h("figcaption", {}, spelt(plot.caption)), plotImage(plot)));
  return [
    card(
      "Records",
      table(headings, rows.slice(0, 4)),
      rows.length > 4 && more(`${rows.length - 4} earlier`, table(headings, rows.slice(4))),
    ),
    card(
      "Drift",
      plots.length > 0 ? h("div.plots", {}, plots) : h("p.muted", {}, "Charts appear with the second calibration."),
    ),
  ];
}

/** @param {Known} instrument */
function lightSetups(instrument) {
  const tune = () =>
    tell(instrument, "POST", "light-setups", { name: kept("light").trim() }).then(() => keep("light", null));
  return more(
    "Light setups, for dark seeds",
    facts([["Saved", instrument.light_setups.join(", ")]]),
    form(
      "tune",
      tune,
      field("Name of a new one", "light", {
        required: true,
        hint: "Put a tray with the brightest of these seeds under the head.",
      }),
      submit("Tune the light", "plain"),
    ),
  );
}

/**
 * @param {Known} instrument
 * @param {Procedure} procedure
 */
function stepCard(instrument, { kind, state, prompts, step, progress, problem: trouble }) {
  const prompt = prompts[Math.min(step, prompts.length - 1)];
  const measuring = state === "measuring";
  const again = (/** @type {string} */ text, /** @type {object} */ changes) =>
    action(text, () => begin(instrument, { kind, ...changes }));
  const marks = prompts.map((each, index) =>
    h(
      index < step ? "li.done" : "li",
      { "aria-current": index === step && "step" },
      references[each.reference],
      index < step && h("span.unseen", {}, ", done"),
    ),
  );
  return card(
    `${capitalised(kind)}: step ${Math.min(step + 1, prompts.length)} of ${prompts.length}`,
    h("ol.steps", {}, marks),
    h("p.prompt", { "aria-live": "polite" }, prompt.text),
    problem(trouble.replace(`${instrument.info.serial}: `, "")),
    measuring && h("progress", { value: progress || undefined, "aria-label": "Measuring" }),
    h(
      "div.row",
      {},
      state === "lost"
        ? again("Begin again", {})
        : action(
            measuring ? "Measuring…" : trouble ? "Try again" : "Measure it",
            () => tell(instrument, "POST", "procedure/proceed"),
            { id: "first", look: "primary.wide", disabled: measuring },
          ),
      action("Cancel", () => tell(instrument, "DELETE", "procedure")),
    ),
    trouble.includes("--fresh") && again(options["--fresh"], { fresh: true }),
    /plate has (dirt|a scratch)/.test(trouble) && again("The marks stay put when it is turned", { accept_marks: true }),
  );
}

/**
 * @param {Known} instrument
 * @param {NonNullable<Procedure["result"]>} result
 */
function outcome(instrument, result) {
  const { serial, kind } = instrument.info;
  const leave = (/** @type {string} */ screen) => () =>
    tell(instrument, "DELETE", "procedure").then(() => (location.hash = screen));
  const tests = result.tests?.map((test) => [
    h("div", {}, spelt(test.name), test.status === "skipped" && h("small", {}, test.detail)),
    figure(test.value),
    test.min === null
      ? test.max === null
        ? "–"
        : `≤ ${test.max}`
      : test.max === null
        ? `≥ ${test.min}`
        : `${test.min} to ${test.max}`,
    badge(test.status === "passed" ? "good" : test.status === "failed" ? "bad" : "plain", capitalised(test.status)),
  ]);
  const figures = facts([
    ["Valid until", result.expires && when(result.expires)],
    [
      "Reflectance",
      result.reference_basis && (result.reference_basis === "certified" ? "Certified" : "Relative to this white"),
    ],
    ["One pixel", result.mm_per_pixel && `${figure(result.mm_per_pixel)} mm`],
    ["Dots fit within", result.residual_px && `${figure(result.residual_px)} px`],
    ["Mended pixels", result.mended],
    ["Band identity", result.band_identity],
  ]);
  const verdict = tests
    ? `${serial} has ${result.passed ? "passed" : "failed"} its qualification.`
    : `${serial} is calibrated.`;
  return [
    h(
      "div.stage.scrolls",
      {},
      tests ? card("Tests", table(["Test", "#Value", "#Limit", "Result"], tests)) : history(instrument),
    ),
    h(
      "aside",
      {},
      card(
        tests ? "Qualification" : "Calibration",
        notice(result.passed ? "good" : "bad", h("strong", {}, verdict)),
        !tests && figures,
        link("Open the certificate", route(["history", serial, result.id]), "button.plain"),
        action("Done", leave("calibrate"), { id: "first", look: tests ? "primary" : "plain" }),
      ),
      !tests &&
        card(
          "Next",
          action(`Teach it your ${kind === "head" ? "seeds" : "kernels"}`, leave("teach"), { look: "primary" }),
          action("Measure a lot", leave("measure")),
        ),
    ),
  ];
}

/** @param {Known} instrument */
export function calibrateScreen(instrument) {
  const { procedure, calibration, connected, info } = instrument;
  if (procedure?.result) return outcome(instrument, procedure.result);
  if (procedure) {
    const [picture, aids] = liveView(instrument, procedure);
    return [picture, h("aside", {}, unplugged(instrument), stepCard(instrument, procedure), aids)];
  }
  const busy = isMeasuring(instrument) && [
    notice("plain", "It is measuring. Stop that run first."),
    goTo("Go to the run", "measure"),
  ];
  const status = ["due", "expired"].includes(calibration?.state ?? "") && problem(calibration?.reason ?? "", "warn");
  return [
    h("div.stage.scrolls", {}, status, history(instrument)),
    h(
      "aside",
      {},
      unplugged(instrument),
      connected && card("Calibrate or qualify", busy || platesForm(instrument)),
      connected && !busy && info.kind === "head" && isCalibrated(instrument) && card("", lightSetups(instrument)),
    ),
  ];
}
