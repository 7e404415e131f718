import { measuredRun, obstacle, runControls, runForm } from "./capture.js";
import { h } from "./dom.js";
import { labelling } from "./labelling.js";
import { isMeasuring, listedRuns, sampleName } from "./library.js";
import { keep, kept } from "./store.js";
import { trainingView } from "./training.js";
import { viewer } from "./viewer.js";
import { card, chosen, field, goTo, named, select, tabs, vacancy } from "./widgets.js";

const stages = ["1. Capture", "2. Label", "3. Train"];

/** @param {Known | undefined} instrument */
function captureCard(instrument) {
  if (!instrument)
    return card(
      "Capture seeds",
      h("p.muted", {}, "This needs an instrument."),
      goTo("Connect one", "instruments", "primary"),
    );
  if (instrument.measurement && isMeasuring(instrument))
    return card(instrument.measurement.run, runControls(instrument, instrument.measurement));
  const hint = instrument.info.simulated
    ? "Left empty, simulated seeds bring their true classes."
    : "Leave it empty for mixed seeds, and label them next.";
  const start = runForm(instrument, {
    screen: "teach",
    fields: field("Class of all these seeds", "one class", { hint, maxlength: 60 }),
    request: { label: kept("one class") },
    onStart: (run) => {
      keep("one class", null);
      keep(`taught ${instrument.address}`, run);
      keep("taught run", run);
      keep("teaching", stages[1]);
    },
  });
  return card("Capture seeds of known classes", obstacle(instrument) || start);
}

/**
 * @param {Known | undefined} instrument
 * @param {Run} run
 * @param {string[]} names
 * @returns {[Child, Child]}
 */
function labelView(instrument, run, names) {
  const own = instrument?.measurement?.run === run.name ? instrument : undefined;
  const live = own && isMeasuring(own) ? own.measurement : null;
  const subject = (own && measuredRun(own)) ?? run;
  const { classes, onLabel, onkeydown, tools } = labelling(subject);
  const view = viewer({ run: subject, live, classes, by: "label", onLabel });
  document.onkeydown = onkeydown;
  return [
    view.stage,
    [
      card(
        "",
        h("div.inline", {}, select("Run", "taught run", named(names))),
        own?.measurement && (live || own.measurement.failure) && runControls(own, own.measurement),
        tools(view.seeds),
      ),
      view.spectrum,
    ],
  ];
}

/**
 * @param {Known | undefined} instrument
 * @param {State} state
 */
export function teachScreen(instrument, state) {
  const names = listedRuns().map(({ name }) => name);
  const run = listedRuns().find(({ name }) => name === chosen("taught run", names));
  const stage = chosen("teaching", stages);
  const sample = sampleName(instrument?.info.kind ?? null);
  const guide = vacancy(
    "Teach a model in three steps",
    `Capture ${sample === "tray" ? "a few trays of seeds" : "some dozens of kernels"} whose classes you know. Label them, all at once or one by one. Then train, and see how well the model tells them apart.`,
  );
  const [main, side] =
    stage === stages[2]
      ? trainingView(run, state.training)
      : stage === stages[1] && run
        ? labelView(instrument, run, names)
        : [
            h("div.stage", {}, guide),
            stage === stages[1]
              ? card("Nothing to label yet", h("p.muted", {}, "Capture some seeds first."))
              : captureCard(instrument),
          ];
  return [main, h("aside", {}, tabs("teaching", stages), side)];
}
