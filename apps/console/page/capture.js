// Starting, triggering and stopping a run, for Teach and for Measure.
import { h } from "./dom.js";
import { isCalibrated, unplugged } from "./instruments.js";
import { inProcedure, listedRuns, sampleName, tell } from "./library.js";
import { keep, kept } from "./store.js";
import {
  action,
  chosen,
  field,
  form,
  goTo,
  more,
  named,
  notice,
  numberOf,
  problem,
  select,
  submit,
  tick,
  ticked,
  whole,
} from "./widgets.js";
import { counted } from "./words.js";

/**
 * Why no run can start, and what to do about it.
 * @param {Known} instrument
 */
export function obstacle(instrument) {
  if (!instrument.connected) return unplugged(instrument);
  if (inProcedure(instrument))
    return [
      notice("warn", `Finish or cancel its ${instrument.procedure?.kind} first.`),
      goTo("Go to it", "calibrate", "primary"),
    ];
  return (
    !isCalibrated(instrument) && [
      problem(instrument.calibration?.reason ?? "", "warn"),
      goTo("Calibrate", "calibrate", "primary"),
    ]
  );
}

/**
 * @param {Known} instrument
 * @param {object} purpose
 * @param {"teach" | "measure"} purpose.screen
 * @param {Child} purpose.fields
 * @param {Child} [purpose.rare]
 * @param {object} purpose.request
 * @param {(run: string) => void} purpose.onStart
 */
export function runForm(instrument, { screen, fields, rare, request, onStart }) {
  const { kind, simulated } = instrument.info;
  const key = (/** @type {string} */ name) => `${screen}/${kind}/${name}`;
  const sample = sampleName(kind);
  const run = kept(key("run")).trim();
  const earlier = listedRuns().find(({ name }) => name === run);
  const resume = Boolean(earlier) && ticked(key("resume"));

  // A simulated spectrometer changes its own kernels, and needs many.
  const trigger = chosen(
    key("trigger"),
    ["manual", "free", "line"],
    simulated && kind === "spectrometer" ? "free" : "manual",
  );
  const usualCount = trigger !== "free" ? "" : kind === "head" ? "3" : "60";
  const count = numberOf(kept(key("count"), usualCount));
  const notes = {
    [screen === "measure" ? "lot" : "set"]: run,
    operator: kept("operator").trim(),
    note: kept(key("note")).trim(),
  };
  const lights = ["", ...instrument.light_setups];

  async function start() {
    await tell(instrument, "POST", "measurement", {
      run,
      resume,
      trigger,
      count: count ? count + (resume ? (earlier?.captures ?? 0) : 0) : 0,
      fields: resume ? {} : Object.fromEntries(Object.entries(notes).filter(([, value]) => value)),
      scans: numberOf(kept(key("scans"))),
      light_setup: chosen(key("light"), lights),
      ...request,
    });
    for (const name of ["run", "resume", "note"]) keep(key(name), null);
    onStart(run);
  }

  return form(
    `${screen}-form`,
    start,
    field(screen === "measure" ? "Lot name" : "Name of this set", key("run"), { required: true, maxlength: 60 }),
    earlier &&
      notice("warn", tick(`That run exists, with ${counted(earlier.captures, sample)}. Add to it.`, key("resume"))),
    fields,
    h(
      "div.row",
      {},
      select(
        `Take each ${sample}`,
        key("trigger"),
        [
          ["manual", "When I say"],
          ["free", "One after another"],
          ["line", "On the trigger line"],
        ],
        trigger,
      ),
      field("How many", key("count"), { ...whole, initial: usualCount, placeholder: "Until I stop" }),
    ),
    more(
      "Notes and more",
      h("div.row", {}, field("Operator", "operator"), field("Note", key("note"))),
      kind === "spectrometer" && field("Scans for each kernel", key("scans"), { ...whole, placeholder: "32" }),
      lights.length > 1 &&
        select("Light setup", key("light"), [["", "As for the white"], ...named(instrument.light_setups)]),
      rare,
    ),
    submit("Start"),
  );
}

/**
 * @param {Known} instrument
 * @param {Measurement} measurement
 */
export function runControls(
  instrument,
  { state, manual, capturing, reconnecting, planned, captures, newest, seeds, warnings, remarks, failure },
) {
  const { kind } = instrument.info;
  const sample = sampleName(kind);
  const full = planned > 0 && newest >= planned;
  const saved = `${planned > 0 && state !== "ended" ? `${captures} of ${counted(planned, sample)}` : counted(captures, sample)} saved`;
  const take = () => tell(instrument, "POST", "measurement/trigger");
  return [
    h("p.muted", { role: "status" }, kind === "head" ? `${saved}, with ${counted(seeds, "seed")}.` : `${saved}.`),
    state !== "ended" &&
      !manual &&
      h("progress", { value: planned > 0 ? captures / planned : undefined, "aria-label": "Measuring" }),
    reconnecting && unplugged(instrument),
    problem(failure),
    h(
      "div.stack",
      {},
      [...warnings, ...(kind === "head" || state === "ended" ? [] : remarks)].map((text) => problem(text, "warn")),
    ),
    state !== "ended" &&
      h(
        "div.row",
        {},
        manual &&
          action(
            capturing ? "Keep it still…" : `Capture ${sample} ${Math.min(newest + 1, planned || Infinity)}`,
            take,
            { id: "first", look: "primary.wide", disabled: capturing || full || state !== "running" },
          ),
        action(state === "stopping" ? "Stopping…" : "Stop", () => tell(instrument, "DELETE", "measurement"), {
          look: manual ? "plain" : "plain.wide",
          disabled: state === "stopping",
        }),
      ),
  ];
}

/**
 * The run of a measurement, once it is listed.
 * @param {Known} instrument
 */
export function measuredRun({ measurement, info }) {
  const run = listedRuns().find(({ name }) => name === measurement?.run);
  return run && { ...run, kind: info.kind };
}
