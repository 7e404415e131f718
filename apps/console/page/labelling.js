// Giving seeds their classes. Each change is on the disk before it shows.
import { call, route } from "./api.js";
import { legendEntry } from "./canvas.js";
import { h } from "./dom.js";
import { act, keep, kept, load, now } from "./store.js";
import { button, field, form, submit } from "./widgets.js";
import { counted } from "./words.js";

/** @type {{run: Run, seeds: Seed[]}[]} each with the labels that they had */
const changes = [];

/** In the order in which they were made, however fast one clicks. */
let saving = Promise.resolve();

/**
 * @param {Run} run
 * @param {Seed[]} seeds
 * @param {string} label
 */
function save(run, seeds, label) {
  const before = saving;
  saving = act(() =>
    before.then(() => call("POST", route(["runs", run.name, "labels"]), { seeds: seeds.map(({ id }) => id), label })),
  );
}

/**
 * @param {Run} run
 * @returns {Loaded<Labels>}
 */
export const labelsOf = (run) =>
  load(`labels of ${run.id}`, route(["runs", run.name, "labels"]), { stamp: [run.captures, now.state?.changes] });

/** @param {Run} run */
export function labelling(run) {
  const counts = labelsOf(run).value;
  const countOf = (/** @type {string} */ name) =>
    (name ? counts?.classes.find((each) => each.name === name)?.count : counts?.unlabelled) ?? 0;

  // Sorted as a model sorts them, so that they keep their colours in its results.
  const key = `classes for ${run.kind}`;
  const known = kept(key).split("\n").filter(Boolean);
  const classes = [...new Set([...known, ...(counts?.classes.map(({ name }) => name) ?? [])])].sort();
  if (classes.length > known.length) keep(key, classes.join("\n"));

  /** Null only looks, and an empty one takes labels away. */
  const held = kept("brush").startsWith("=") ? kept("brush").slice(1) : null;
  const brush = held === "" || classes.includes(held ?? "") ? held : null;
  const take = (/** @type {string | null} */ name) => keep("brush", name === null ? null : `=${name}`);

  /** @param {Seed[]} seeds */
  function apply(seeds) {
    if (brush === null || seeds.length === 0) return;
    changes.push({ run, seeds });
    save(run, seeds, brush);
  }

  function undo() {
    const seeds = changes.pop()?.seeds ?? [];
    for (const label of new Set(seeds.map((seed) => seed.label)))
      save(
        run,
        seeds.filter((seed) => seed.label === label),
        label,
      );
  }

  function add() {
    const name = kept("new class").trim();
    if (!name) return;
    keep(key, [...new Set([...classes, name])].join("\n"));
    keep("new class", null);
    take(name);
  }

  /**
   * @param {string | null} name
   * @param {Child} text
   */
  const choice = (name, text) =>
    h(
      "label.brush",
      {},
      h("input", { type: "radio", name: "brush", checked: name === brush, onchange: () => take(name) }),
      text,
      name !== null && h("span.muted.last", {}, countOf(name).toLocaleString("en")),
    );
  const unused = counts ? classes.filter((name) => countOf(name) === 0 && name !== brush) : [];

  return {
    classes,
    onLabel: brush === null ? undefined : apply,
    /** @param {KeyboardEvent} event */
    onkeydown: ({ key: digit, target }) => {
      const typing =
        target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === "text");
      if (/^\d$/.test(digit) && !typing && Number(digit) <= classes.length) take(["", ...classes][Number(digit)]);
    },
    /** @param {Seed[]} shown */
    tools: (shown) => [
      h("small", {}, "Choose a class, then click seeds or drag a box around them. Each label is saved at once."),
      h(
        "div",
        { role: "radiogroup", "aria-label": "Class" },
        choice(null, "Only look"),
        [...classes, ""].map((name) => choice(name, legendEntry(name, classes))),
      ),
      form(
        "add-class",
        add,
        h("div.row.inline", {}, field("New class", "new class", { maxlength: 60 }), submit("Add", "plain")),
      ),
      h(
        "div.row",
        {},
        button(`Label all ${counted(shown.length, "seed")}`, () => apply(shown), {
          look: "plain.wide",
          disabled: brush === null || shown.length === 0,
        }),
        button("Undo", undo, { disabled: changes.at(-1)?.run.id !== run.id }),
        unused.length > 0 &&
          button("Tidy", () => keep(key, classes.filter((name) => !unused.includes(name)).join("\n")), {
            label: "Tidy: drop the classes without seeds",
          }),
      ),
    ],
  };
}
