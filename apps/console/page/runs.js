import { route } from "./api.js";
import { h } from "./dom.js";
import { instruments, isMeasuring, listedRuns, runs, sampleName } from "./library.js";
import { judging, lotSummary, reportLinks } from "./lot.js";
import { labelsOf } from "./labelling.js";
import { legendEntry } from "./canvas.js";
import { keep, kept, load } from "./store.js";
import { viewer } from "./viewer.js";
import { badge, button, card, chosen, facts, field, link, more, problem, table, tabs, vacancy } from "./widgets.js";
import { capitalised, counted, when } from "./words.js";

/** @param {Run} run */
const stateBadge = ({ state }) =>
  badge(state === "complete" ? "good" : state === "running" ? "plain" : "warn", capitalised(state));

function list() {
  const { value, problem: trouble } = runs();
  if (!value) return h("div.stage.whole", {}, problem(trouble) || vacancy("Reading…", ""));
  const sought = kept("sought").trim().toLowerCase();
  const rows = listedRuns()
    .filter((run) => [run.name, run.serial, ...Object.values(run.fields)].join("\n").toLowerCase().includes(sought))
    .map((run) => [
      h("a", { href: `#runs/${encodeURIComponent(run.name)}` }, run.name),
      when(run.started),
      run.serial + (run.simulated ? ", simulated" : ""),
      counted(run.captures, sampleName(run.kind)),
      run.seeds.toLocaleString("en"),
      stateBadge(run),
    ]);
  return h(
    "div.stage.whole.scrolls",
    {},
    value.runs.length === 0
      ? vacancy("No runs yet", "Whatever you capture under Teach or Measure is kept, and listed here.")
      : card(
          "",
          h(
            "div.row.tools",
            {},
            h("h2", {}, counted(rows.length, "run")),
            field("Find", "sought", { type: "search", placeholder: "Name, instrument or note" }),
          ),
          table(["Run", "Started", "Instrument", "#Captures", "#Seeds", "State"], rows),
        ),
    value.problems.map((text) => problem(text, "warn")),
  );
}

/**
 * @param {Run} run
 * @param {Judged} judged
 * @param {number | undefined} capture
 */
function exports(run, judged, capture) {
  const query = { model: judged.model, resample: judged.resample };
  /**
   * @param {(string | number)[]} parts
   * @param {Record<string, string>} files
   */
  const links = (parts, files) =>
    h(
      "div.row.wraps",
      {},
      Object.entries(files).map(([file, text]) =>
        link(text, route(["runs", run.name, ...parts, "export", file], query), "button.plain.small"),
      ),
    );
  /** @type {[string, Child][]} */
  const groups = [
    [
      "A row for each seed, with its spectrum",
      run.seeds > 0 && links([], { "seeds.csv": "CSV", "seeds.h5": "HDF5", "seeds.jdx": "JCAMP-DX" }),
    ],
    [
      `Tray ${capture}`,
      capture &&
        links(["captures", capture], {
          "picture.png": "Picture",
          "overlay.png": "With outlines",
          "cube.h5": "HDF5 cube",
          "cube.tif": "TIFF cube",
        }),
    ],
    ["Whole run", links([], { "run.zip": "ZIP, with the raw data" })],
  ];
  return groups.map(
    ([name, files]) => files && h("div.field", { role: "group", "aria-label": name }, h("small", {}, name), files),
  );
}

/** @param {Run} run */
function ways(run) {
  const instrument = instruments().find((each) => each.info?.serial === run.serial && !isMeasuring(each));
  const label = () => {
    keep("taught run", run.name);
    keep("teaching", "2. Label");
    location.hash = "teach";
  };
  const resume = () => {
    const scope = `measure/${instrument?.info?.kind}`;
    const { model = "", target = "", limit = 0, resample = false } = run.judged ?? {};
    const values = {
      run: run.name,
      resume: true,
      model,
      target,
      limit: limit ? Number((100 * limit).toFixed(6)) : "",
      resample,
    };
    for (const [name, value] of Object.entries(values)) keep(`${scope}/${name}`, value);
    keep("instrument", instrument?.address ?? null);
    keep(`put away ${instrument?.address}`, instrument?.measurement?.run ?? null);
    location.hash = "measure";
  };
  return h(
    "div.row",
    {},
    button("Label its seeds", label, { look: "plain.wide", disabled: run.seeds === 0 }),
    button("Measure more", resume, { look: "plain.wide", disabled: !instrument || run.state === "running" }),
  );
}

/** @param {Run} run */
function detail(run) {
  const { judged, classes, fields, rare } = judging(run.id, run.kind, run.judged);
  const { model, resample } = judged;
  const labels = model ? undefined : labelsOf(run).value;
  const names = labels?.classes.map(({ name }) => name) ?? classes;
  const view = viewer({
    run,
    classes: names,
    by: model ? "predicted" : "label",
    query: model ? { model, resample } : undefined,
  });
  /** @type {Loaded<Lot> | undefined} */
  const lot =
    model && run.seeds > 0 && run.state !== "running"
      ? load("lot", route(["runs", run.name, "lot"], judged), { stamp: run.captures })
      : undefined;
  const about = facts([
    ["Started", when(run.started)],
    ["Instrument", run.serial],
    ...Object.entries(run.fields).map(([name, value]) => /** @type {[string, string]} */ ([capitalised(name), value])),
    ...run.gaps.map((gap) => /** @type {[string, string]} */ ([`Gap before ${gap.capture}`, capitalised(gap.cause)])),
  ]);
  const choices = [fields, (lot?.problem.includes("--resample") || resample) && rare];
  /** @type {Record<string, Child>} */
  const panels = {
    Result: [
      problem(run.failure, "warn"),
      run.judged ? more("Model, declared class and limit", choices) : choices,
      lot &&
        (lot.value
          ? [lotSummary(lot.value), reportLinks(run.name, judged)]
          : problem(lot.problem) || h("progress", { "aria-label": "Counting" })),
      labels &&
        names.length > 0 &&
        table(
          ["Labelled", "#Seeds"],
          labels.classes.map(({ name, count }) => [legendEntry(name, names), count]),
        ),
    ],
    Export: exports(run, judged, view.capture),
    About: [about, ways(run)],
  };
  return [
    view.stage,
    h(
      "aside",
      {},
      h("div.row.tools", {}, h("h2", {}, h("a", { href: "#runs" }, "Runs"), ` / ${run.name}`), stateBadge(run)),
      tabs("run tab", Object.keys(panels)),
      card("", panels[chosen("run tab", Object.keys(panels))]),
      view.spectrum,
    ),
  ];
}

/** @param {string} name of the run to show, if any */
export function runsScreen(name) {
  const run = listedRuns().find((each) => each.name === name);
  return run ? detail(run) : list();
}
