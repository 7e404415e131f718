// The instruments, runs and models that screens choose from.
import { call, route } from "./api.js";
import { kept, load, now } from "./store.js";

export const instruments = () => now.state?.instruments ?? [];

/** The one that Calibrate, Teach and Measure work with. */
export const chosenInstrument = () =>
  instruments().find((each) => each.address === kept("instrument")) ?? instruments().at(0);

/** @param {Instrument} instrument */
export const isMeasuring = (instrument) => Boolean(instrument.measurement && instrument.measurement.state !== "ended");

/** @param {Instrument} instrument */
export const inProcedure = (instrument) => ["waiting", "measuring"].includes(instrument.procedure?.state ?? "");

/**
 * @param {Instrument} instrument
 * @param {string} method
 * @param {string} what such as "measurement/trigger"
 * @param {object} [content]
 */
export const tell = (instrument, method, what, content) =>
  call(method, route(["instruments", instrument.id, ...what.split("/")]), content);

/** @returns {Loaded<{runs: Run[], problems: string[]}>} */
export function runs() {
  // Measure has the counts already, and should cost a run as little as it can.
  const counts = location.hash !== "#measure";
  const stamp = instruments().map(({ measurement: each }) => [each?.run, each?.state, counts && each?.captures]);
  return load("runs", route(["runs"]), { stamp });
}

/** The latest first. */
export const listedRuns = () => [...(runs().value?.runs ?? [])].sort((a, b) => b.started.localeCompare(a.started));

/** @returns {Loaded<{models: ListedModel[], problems: string[]}>} */
export const models = () => load("models", route(["models"]), { stamp: now.state?.changes });

/**
 * The classifiers that can read what such an instrument measures.
 * @param {Kind | null} kind
 */
export const modelsFor = (kind) =>
  (models().value?.models ?? []).filter(
    (model) =>
      model.classes.length > 0 &&
      (kind === "spectrometer" ? model.quantity !== "counts" : model.quantity !== "absorbance"),
  );

/** @param {Kind | null} kind */
export const sampleName = (kind) => (kind === "spectrometer" ? "kernel" : "tray");
