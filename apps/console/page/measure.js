import { measuredRun, obstacle, runControls, runForm } from "./capture.js";
import { h } from "./dom.js";
import { isMeasuring, models, modelsFor, sampleName } from "./library.js";
import { classesOf, judging, lotSummary, reportLinks } from "./lot.js";
import { keep, kept } from "./store.js";
import { viewer } from "./viewer.js";
import { badge, button, card, goTo, tick, ticked, vacancy } from "./widgets.js";

/** @param {Known} instrument */
function newLot(instrument) {
  const { kind } = instrument.info;
  const { judged, fields, rare } = judging(`measure/${kind}`, kind);
  const decides = judged.limit > 0;
  const start = runForm(instrument, {
    screen: "measure",
    fields: [fields, decides && tick("Stop once that is decided", "until decided")],
    rare,
    request: { ...judged, stop_when_decided: decides && ticked("until decided") },
    onStart: () => keep(`put away ${instrument.address}`, null),
  });
  const invitation =
    models().value && modelsFor(kind).length === 0
      ? vacancy(
          "No model yet",
          "A lot can be measured now and judged later. To see classes and purity as you go, first teach a model.",
          goTo("Teach a model", "teach"),
        )
      : vacancy(
          "Ready for a lot",
          `Name it, and start. Each ${sampleName(kind)} shows here as it is taken, with its class, and is saved at once.`,
        );
  const hindrance = obstacle(instrument);
  return [
    h(
      "div.stage",
      {},
      hindrance ? vacancy("Not ready to measure", "The instrument needs attention first.") : invitation,
    ),
    h("aside", {}, card("Measure a lot", hindrance || start)),
  ];
}

/** @param {Known} instrument */
export function measureScreen(instrument) {
  const { measurement, address } = instrument;
  const running = isMeasuring(instrument);
  if (
    !measurement ||
    (!running && (kept(`put away ${address}`) === measurement.run || kept(`taught ${address}`) === measurement.run))
  )
    return newLot(instrument);

  const { lot, judged, failure } = measurement;
  const run = measuredRun(instrument);
  const view = run && viewer({ run, live: measurement, classes: lot ? classesOf(lot) : [], by: "predicted" });
  const state = running ? badge("plain", "Running") : failure ? badge("bad", "Interrupted") : badge("good", "Finished");
  return [
    view?.stage ?? h("div.stage"),
    h(
      "aside",
      {},
      card(
        "",
        h(
          "div.row.spread",
          {},
          h("h2", {}, measurement.run),
          state,
          !running &&
            button("Next lot", () => keep(`put away ${address}`, measurement.run), { look: "plain.small.last" }),
        ),
        runControls(instrument, measurement),
        lot && lotSummary(lot),
        !running && judged && measurement.captures > 0 && reportLinks(measurement.run, judged),
      ),
      view?.spectrum,
    ),
  ];
}
