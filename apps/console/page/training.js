import { call, route } from "./api.js";
import { h } from "./dom.js";
import { labelsOf } from "./labelling.js";
import { listedRuns, models, modelsFor } from "./library.js";
import { keep, kept, load } from "./store.js";
import {
  action,
  button,
  card,
  chosen,
  field,
  form,
  link,
  more,
  named,
  plotImage,
  problem,
  select,
  submit,
  table,
  tick,
  ticked,
  upload,
  vacancy,
} from "./widgets.js";
import { counted, percent, sentence } from "./words.js";

/**
 * @param {Run | undefined} current
 * @param {State["training"]} training
 */
function trainingCard(current, training) {
  if (training.state === "running")
    return card(
      `Training ${training.model}`,
      h("progress", { value: training.progress || undefined, "aria-label": "Training" }),
      h(
        "small",
        {},
        "It tries several methods, and tests the best on seeds that it has not seen. You may leave this page.",
      ),
      action("Cancel", () => call("DELETE", route(["training"]))),
    );

  const offered = listedRuns().filter((run) => run.kind === current?.kind && run.seeds > 0);
  const keyOf = (/** @type {Run} */ run) => `learn from ${run.id}`;
  const used = offered.filter((run) => ticked(keyOf(run), run.id === current?.id));
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const { name, count } of used.flatMap((run) => labelsOf(run).value?.classes ?? []))
    totals.set(name, (totals.get(name) ?? 0) + count);

  async function train() {
    const model = kept("model name").trim();
    await call("POST", route(["training"]), { model, runs: used.map(({ name }) => name) });
    keep("shown model", model);
    keep("model name", null);
  }

  if (offered.length === 0) return card("Train a model", h("p.muted", {}, "Capture and label some seeds first."));
  return card(
    "Train a model",
    form(
      "train",
      train,
      h(
        "fieldset",
        {},
        h("legend", {}, "Learn from"),
        offered.map((run) =>
          tick([run.name, h("small", {}, counted(run.seeds, "seed"))], keyOf(run), run.id === current?.id),
        ),
      ),
      totals.size > 0 && table(["Class", "#Labelled seeds"], [...totals]),
      h(
        "small",
        {},
        `It needs two classes or more${current?.kind === "head" ? ", each best on several trays" : ""}. Seeds without a label are left out.`,
      ),
      field("Name of the model", "model name", { required: true, maxlength: 60 }),
      training.state === "failed" && problem(training.failure),
      submit("Train"),
    ),
  );
}

/** @param {string} name */
function modelCard(name) {
  /** @type {Loaded<Model>} */
  const { value: model, problem: trouble } = load("model", route(["models", name]));
  if (!model) return problem(trouble);
  const kinds = /** @type {const} */ (["head", "spectrometer"]).filter((kind) =>
    modelsFor(kind).some((each) => each.name === name),
  );
  const use = () => {
    for (const kind of kinds) keep(`measure/${kind}/model`, name);
    location.hash = "measure";
  };
  // Other notes only say how the table was read.
  const doubts = model.notes.filter((note) => note.includes("too high"));
  return card(
    `Model ${name}`,
    model.classes &&
      h(
        "div.row.headline",
        {},
        h("strong", {}, percent(model.cv_accuracy)),
        h(
          "div",
          {},
          h("div", {}, "right on seeds that it had not seen"),
          h(
            "small",
            {},
            `Cross-validated on ${counted(model.training_rows, "seed")}; ${percent(model.cv_strict_accuracy)} if “unknown” counts as wrong`,
          ),
        ),
      ),
    h(
      "div.stack",
      {},
      doubts.map((note) => problem(note, "warn")),
    ),
    model.plot && h("figure.matrix", {}, plotImage(model.plot), h("figcaption", {}, model.plot.caption)),
    h(
      "div.row",
      {},
      button("Use this model", use, { look: "primary", disabled: kinds.length === 0 }),
      model.has_report && link("Open its report", route(["models", name, "report"]), "button.plain"),
      link("Download", route(["models", name, "file"]), "button.plain"),
    ),
    more(
      "Method and notes",
      h("pre", {}, model.recipe),
      model.notes.map((note) => h("small", {}, sentence(note))),
    ),
  );
}

/**
 * @param {Run | undefined} current
 * @param {State["training"]} training
 * @returns {[Child, Child]} the stage, and what stands beside it
 */
export function trainingView(current, training) {
  const { models: all = [], problems = [] } = models().value ?? {};
  const names = all.map(({ name }) => name);
  const shown = training.state !== "running" && chosen("shown model", names);
  const waiting = vacancy(
    training.state === "running" ? "Training…" : "No model yet",
    "Its accuracy and its confusion matrix will show here.",
  );
  return [
    h("div.stage.scrolls", {}, shown ? modelCard(shown) : waiting),
    [
      trainingCard(current, training),
      card(
        "",
        h(
          "div.row.ends",
          {},
          names.length > 0 && select("Models", "shown model", named(names)),
          upload("Import a model…", ".model", ([file]) => keep("shown model", file.replace(/\.model$/, ""))),
        ),
        problems.map((text) => problem(text, "warn")),
      ),
    ],
  ];
}
