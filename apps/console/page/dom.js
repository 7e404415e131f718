// Elements are only ever made from names and text, so nothing that a user wrote can become markup.

const svgTags = new Set(["svg", "g", "image", "path", "polygon", "circle", "rect", "text"]);
const handlers = [
  "onclick",
  "oninput",
  "onchange",
  "onsubmit",
  "onkeydown",
  "onpointerdown",
  "onpointermove",
  "onpointerup",
];
const liveProperties = ["value", "checked"];

/**
 * A child that is absent leaves an empty text, so that its siblings keep their places.
 * @param {string} name such as "p" or "div.card.wide"
 * @param {Record<string, unknown>} [attributes]
 * @param {...Child} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = svgTags.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else element.append(child instanceof Node ? child : child === false ? "" : String(child ?? ""));
  };
  add(children);
  for (const [key, value] of Object.entries(attributes)) {
    if (handlers.includes(key) || (liveProperties.includes(key) && isControl(element)))
      Reflect.set(element, key, value);
    else if (value !== false && value !== undefined) element.setAttribute(key, value === true ? "" : String(value));
  }
  return element;
}

/** @type {WeakMap<Element, {sources: unknown[], make: () => Element[]} | undefined>} */
const recipes = new WeakMap();

/**
 * An SVG group whose content is costly, and so is made again only when one of its sources has changed.
 * @param {unknown[]} sources
 * @param {() => Element[]} make
 */
export function lazy(sources, make) {
  const group = h("g", { "data-lazy": true });
  recipes.set(group, { sources, make });
  return group;
}

/** @param {Node} node */
const isControl = (node) =>
  node instanceof HTMLSelectElement || (node instanceof HTMLInputElement && node.type !== "file");

/**
 * Gives `parent` these children by changing as little as it can, which keeps the focus and the scrolling.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (old instanceof Element && next instanceof Element && old.tagName === next.tagName && old.id === next.id)
      return update(old, next);
    if (!(next instanceof Element) && old?.isEqualNode(next)) return;
    if (next instanceof Element)
      for (const each of [next, ...next.querySelectorAll("[data-lazy]")])
        each.append(...(recipes.get(each)?.make() ?? []));
    if (old) old.replaceWith(next);
    else parent.append(next);
  });
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function update(old, next) {
  const live = isControl(next) ? liveProperties.map((key) => /** @type {const} */ ([key, Reflect.get(next, key)])) : [];
  for (const name of old.getAttributeNames())
    if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  for (const key of handlers) Reflect.set(old, key, Reflect.get(next, key));
  const [before, recipe] = [recipes.get(old), recipes.get(next)];
  if (!recipe || !before || recipe.sources.some((source, index) => source !== before.sources[index]))
    patch(old, recipe?.make() ?? [...next.childNodes]);
  recipes.set(old, recipe);
  for (const [key, value] of live) if (Reflect.get(old, key) !== value) Reflect.set(old, key, value);
}
