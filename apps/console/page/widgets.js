import { Refusal, call, route, withToken } from "./api.js";
import { h } from "./dom.js";
import { act, keep, kept, now } from "./store.js";
import { sentence } from "./words.js";

/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */

/**
 * A disabled one keeps the focus, so that the keyboard does not lose its place.
 * @param {Child} text
 * @param {() => unknown} onclick
 * @param {{look?: string, disabled?: boolean, label?: string, id?: string}} [options]
 */
export const button = (text, onclick, { look = "plain", disabled = false, label, id } = {}) =>
  h(
    `button.${look}`,
    {
      type: "button",
      id,
      "aria-label": label,
      "aria-disabled": String(disabled),
      onclick: () => disabled || onclick(),
    },
    text,
  );

/**
 * A button that asks something of the console, and waits for its answer.
 * @param {string} text
 * @param {() => unknown} job
 * @param {Parameters<typeof button>[2]} [options]
 */
export function action(text, job, options = {}) {
  const name = options.id ?? options.label ?? text;
  return button(text, () => act(job, name), { ...options, disabled: options.disabled || now.waiting.has(name) });
}

/**
 * @param {string} id
 * @param {() => unknown} job
 * @param {...Child} children
 */
export function form(id, job, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!now.waiting.has(id)) act(job, id);
  };
  return h("form.stack", { id, onsubmit, "aria-busy": String(now.waiting.has(id)) }, children);
}

/** @param {string} text */
export const submit = (text, look = "primary") => h(`button.${look}`, {}, text);

/**
 * @param {string} text
 * @param {string} screen
 */
export const goTo = (text, screen, look = "plain") => h(`a.button.${look}`, { href: `#${screen}` }, text);

/**
 * Opens a report beside the console, or saves a file.
 * @param {string} text
 * @param {string} path
 */
export const link = (text, path, look = "link") => h(`a.${look}`, { href: withToken(path), target: "_blank" }, text);

/** @param {Event} event */
const controlOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} key
 * @param {string} [hint]
 */
const labelled = (label, control, key, hint) =>
  h("div.field", {}, h("label", { for: key }, label), control, hint && h("small", {}, hint));

/**
 * @param {string} key
 * @param {string} initial
 * @param {Record<string, unknown>} attributes
 */
const input = (key, initial, attributes) =>
  h("input", {
    ...attributes,
    id: key,
    autocomplete: "off",
    value: kept(key, initial),
    oninput: (/** @type {Event} */ event) => keep(key, controlOf(event).value),
  });

/**
 * Each control keeps its value under its key.
 * @param {string} label
 * @param {string} key
 * @param {{initial?: string, hint?: string} & Record<string, unknown>} [options] the rest are attributes
 */
export const field = (label, key, { initial = "", hint, ...attributes } = {}) =>
  labelled(label, input(key, initial, attributes), key, hint);

/** The attributes of fields for numbers. */
export const decimal = { inputmode: "decimal", pattern: "\\s*\\d*[.,]?\\d+\\s*", title: "A number" };
export const whole = { inputmode: "numeric", pattern: "\\s*\\d+\\s*", title: "A whole number" };

/** @param {string} text */
export const numberOf = (text) => (text.trim() === "" ? undefined : Number(text.replace(",", ".")));

/**
 * The kept choice, if it is still one of these, and else the first.
 * @param {string} key
 * @param {string[]} values
 */
export const chosen = (key, values, initial = values.at(0) ?? "") =>
  values.includes(kept(key, initial)) ? kept(key, initial) : (values.at(0) ?? "");

/**
 * @param {string} label
 * @param {string} key
 * @param {[string, string][]} choices each value, and its text
 * @param {string} [initial]
 */
export function select(label, key, choices, initial) {
  const value = chosen(
    key,
    choices.map(([each]) => each),
    initial,
  );
  const onchange = (/** @type {Event} */ event) => keep(key, controlOf(event).value);
  return labelled(
    label,
    h(
      "select",
      { id: key, value, onchange },
      choices.map(([each, text]) => h("option", { value: each }, text)),
    ),
    key,
  );
}

/**
 * @param {string[]} names
 * @returns {[string, string][]}
 */
export const named = (names) => names.map((name) => [name, name]);

/** @param {string} key */
export const ticked = (key, initial = false) => kept(key, String(initial)) === "true";

/**
 * @param {Child} label
 * @param {string} key
 */
export function tick(label, key, initial = false) {
  const onchange = (/** @type {Event} */ event) => keep(key, controlOf(event).checked);
  return h(
    "label.tick",
    {},
    h("input", { type: "checkbox", id: key, checked: ticked(key, initial), onchange }),
    h("span", {}, label),
  );
}

/**
 * Copies the user's files into the console's folder.
 * @param {string} text
 * @param {string} accept
 * @param {(names: string[]) => void} done
 * @param {{label?: string, multiple?: boolean}} [options]
 */
export function upload(text, accept, done, { label = text, multiple = false } = {}) {
  const onchange = (/** @type {Event} */ event) => {
    const files = [...(controlOf(event).files ?? [])];
    controlOf(event).value = "";
    act(async () => {
      for (const file of files) {
        if (file.size > 64 * 2 ** 20)
          throw new Refusal(413, `${file.name} is over 64 MB; copy it into the console's folder yourself`);
        await call("PUT", route(["files", file.name]), file);
      }
      if (files.length > 0) done(files.map((file) => file.name));
    });
  };
  return h(
    "label.button.plain",
    {},
    text,
    h("input.unseen", { type: "file", accept, multiple, "aria-label": label, onchange }),
  );
}

/**
 * A field that an uploaded file's name can fill.
 * @param {string} label
 * @param {string} key
 * @param {string} accept
 * @param {{initial?: string, hint?: string, placeholder?: string, multiple?: boolean}} [options]
 */
export function fileField(label, key, accept, { initial = "", hint, placeholder, multiple } = {}) {
  const choose = upload("File…", accept, (names) => keep(key, names.join("; ")), {
    label: `File for: ${label}`,
    multiple,
  });
  return labelled(label, h("div.row", {}, input(key, initial, { placeholder }), choose), key, hint);
}

/**
 * @param {string} summary
 * @param {...Child} children
 */
export const more = (summary, ...children) => h("details", {}, h("summary", {}, summary), h("div.stack", {}, children));

/**
 * @param {string} key
 * @param {string[]} names
 */
export const tabs = (key, names) =>
  h(
    "div.tabs",
    {},
    names.map((name) =>
      h("button.tab", { "aria-current": name === chosen(key, names) && "step", onclick: () => keep(key, name) }, name),
    ),
  );

/**
 * @param {Tone} tone
 * @param {string} text
 */
export const badge = (tone, text) => h(`span.badge.${tone}`, {}, text);

/**
 * @param {Tone} tone
 * @param {...Child} children
 */
export const notice = (tone, ...children) =>
  h(`div.notice.${tone}`, { role: tone === "bad" ? "alert" : "status" }, children);

/**
 * A message says what happened and then, after a semicolon, what to do.
 * @param {string} message
 * @param {Tone} [tone]
 */
export function problem(message, tone = "bad") {
  const cut = message.lastIndexOf("; ");
  if (!message || cut < 0) return message && notice(tone, h("p", {}, sentence(message)));
  return notice(
    tone,
    h("p", {}, sentence(message.slice(0, cut))),
    h("p", {}, h("strong", {}, sentence(message.slice(cut + 2)))),
  );
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);

/**
 * Stands where there is nothing to show yet.
 * @param {string} title
 * @param {string} text
 * @param {...Child} children
 */
export const vacancy = (title, text, ...children) =>
  h("section.vacancy", {}, h("h2", {}, title), h("p", {}, text), children);

/** @param {[string, Child][]} rows those without a value are left out */
export const facts = (rows) =>
  h(
    "dl",
    {},
    rows.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

/**
 * @param {string[]} headings one that begins with # is over numbers
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const kind = (/** @type {number} */ column) => (headings[column].startsWith("#") ? ".number" : "");
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((text, column) => h(`th${kind(column)}`, { scope: "col" }, text.replace("#", ""))),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell, column) => h(`td${kind(column)}`, {}, cell)),
        ),
      ),
    ),
  );
}

/** @param {Plot} plot */
export const plotImage = ({ svg, caption }) =>
  h("img.plot", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: caption, width: 340, height: 230 });

/** @param {Picture} picture */
export const pictureSource = ({ jpeg }) => `data:image/jpeg;base64,${jpeg}`;
