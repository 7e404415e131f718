// What a lot is judged by, and what comes of it.
import { route } from "./api.js";
import { legendEntry } from "./canvas.js";
import { h } from "./dom.js";
import { modelsFor } from "./library.js";
import { kept } from "./store.js";
import { chosen, decimal, field, link, named, notice, numberOf, select, table, tick, ticked } from "./widgets.js";
import { counted, interval, options, percent } from "./words.js";

/**
 * The fields for a model, a declared class and a limit, and what they say.
 * @param {string} scope
 * @param {Kind | null} kind
 * @param {Judged | null} [before] by default the first model, and no class
 */
export function judging(scope, kind, before) {
  const key = (/** @type {string} */ name) => `${scope}/${name}`;
  const models = modelsFor(kind);
  const names = models.map(({ name }) => name);
  const model = chosen(key("model"), [...names, ""], before === null ? "" : before?.model);
  const classes = models.find(({ name }) => name === model)?.classes ?? [];
  const target = chosen(key("target"), ["", ...classes], before?.target);
  const limitBefore = before?.limit ? String(Number((100 * before.limit).toFixed(6))) : "";
  const limit = target ? (numberOf(kept(key("limit"), limitBefore)) ?? 0) / 100 : 0;
  const belowAll = { ...decimal, pattern: "\\s*\\d{1,2}([.,]\\d+)?\\s*", title: "A number below 100" };
  return {
    classes,
    /** @type {Judged} */
    judged: { model, target, limit: limit < 1 ? limit : 0, resample: ticked(key("resample"), before?.resample) },
    fields: [
      select("Model", key("model"), [...named(names), ["", "None"]], model),
      model &&
        h(
          "div.row",
          {},
          select("Declared class", key("target"), [["", "None"], ...named(classes)], target),
          field("Least purity, in %", key("limit"), {
            ...belowAll,
            initial: limitBefore,
            placeholder: "No limit",
            disabled: !target,
          }),
        ),
    ],
    rare: model && tick(options["--resample"], key("resample"), before?.resample),
  };
}

/** @param {Lot} lot */
export const classesOf = (lot) => lot.classes.slice(0, -1).map(({ name }) => name);

/** @param {Lot} lot */
export function lotSummary(lot) {
  const { purity, decision, verdict } = lot;
  const tones = /** @type {const} */ ({ open: "plain", above: "good", below: "bad", undecidable: "warn" });
  const rows = lot.classes.map(({ name, count, raw }) => [
    legendEntry(name, classesOf(lot)),
    count.toLocaleString("en"),
    lot.seeds > 0 ? percent(raw.value) : "–",
  ]);
  const leftOut = [
    lot.invalid > 0 && `${counted(lot.invalid, "seed")} could not be read.`,
    lot.repeated > 0 && `${counted(lot.repeated, "seed")} of empty or unchanged captures left out.`,
  ];
  return h(
    "div.stack",
    {},
    purity &&
      lot.seeds > 0 &&
      h(
        "div.row.headline",
        {},
        h("strong", {}, percent(purity.corrected.value)),
        h(
          "div",
          {},
          h("div", {}, `Corrected purity: ${purity.target}`),
          h("small", {}, `95% interval: ${interval(purity.corrected)}`),
        ),
      ),
    decision && notice(tones[decision], verdict),
    table(["Taken for", "#Seeds", "#Share"], rows),
    leftOut.some(Boolean) && h("small.remark", {}, leftOut.filter(Boolean).join(" ")),
  );
}

/**
 * @param {string} run
 * @param {Judged} judged
 */
export const reportLinks = (run, judged) =>
  h(
    "div.row",
    {},
    link("Open the lot report", route(["runs", run, "export", "report.html"], judged), "button.primary.wide"),
    link("As CSV", route(["runs", run, "export", "report.csv"], judged), "button.plain"),
  );
