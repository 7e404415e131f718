// All that the page knows. Screens are functions of it, and are drawn again whenever it changes.
import { Refusal, call, messageOf, route } from "./api.js";

export const now = {
  /** @type {State | undefined} */
  state: undefined,
  /** Why the console cannot be reached. */
  offline: "",
  /** Of the last thing that the user asked for. */
  failure: "",
  /** @type {Set<string>} the controls that wait for an answer */
  waiting: new Set(),
};

let draw = () => {};
let queued = false;

export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    draw();
  });
}

/**
 * What was typed or chosen outlasts a reload.
 * @param {string} key
 */
export const kept = (key, otherwise = "") => localStorage.getItem(`${now.state?.folder}\n${key}`) ?? otherwise;

/**
 * @param {string} key
 * @param {string | number | boolean | null} value null forgets it
 */
export function keep(key, value) {
  if (value === null) localStorage.removeItem(`${now.state?.folder}\n${key}`);
  else localStorage.setItem(`${now.state?.folder}\n${key}`, String(value));
  redraw();
}

/**
 * Does what the user asked for, and shows why if it fails.
 * @param {() => unknown} job
 */
export async function act(job, control = "") {
  now.failure = "";
  now.waiting.add(control);
  redraw();
  try {
    await job();
    accept(/** @type {State} */ (await call("GET", route(["state"]))));
  } catch (error) {
    now.failure = messageOf(error);
  }
  now.waiting.delete(control);
  redraw();
}

/** @type {Map<string, Loaded<unknown> & {subject: string, key: string}>} */
const slots = new Map();

/**
 * The last reply that this slot had about its subject. A new one is fetched when the path or the stamp
 * changes, but only one at a time, so a slow page skips what it has no time for.
 * @template T
 * @param {string} name
 * @param {string} path
 * @param {{stamp?: unknown, subject?: string, method?: string}} [options]
 * @returns {Loaded<T>}
 */
export function load(name, path, { stamp = "", subject = path, method = "GET" } = {}) {
  const before = slots.get(name);
  const slot = before?.subject === subject ? before : { subject, key: "", problem: "", pending: false };
  slots.set(name, slot);
  const key = JSON.stringify([path, stamp]);
  if (slot.key !== key && !slot.pending) {
    Object.assign(slot, { key, pending: true });
    call(method, path)
      .then(
        (value) => ({ value, problem: "" }),
        (error) => ({ value: undefined, problem: messageOf(error) }),
      )
      .then((outcome) => Object.assign(slot, outcome, { pending: false }))
      .then(redraw);
  }
  return /** @type {Loaded<T>} */ (slot);
}

/** Fetches everything anew. */
export function forgetReplies() {
  slots.clear();
  redraw();
}

/** @param {State} state */
function accept(state) {
  if (now.offline) forgetReplies();
  if (now.offline || state.version >= (now.state?.version ?? 0)) now.state = state;
  now.offline = "";
  redraw();
}

/**
 * Follows the console's state for as long as the page is open.
 * @param {() => void} drawPage
 */
export async function follow(drawPage) {
  draw = drawPage;
  for (;;) {
    // A browser has few connections for all of its tabs.
    if (document.hidden)
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    try {
      accept(
        /** @type {State} */ (await call("GET", route(["state"], { after: now.offline ? 0 : now.state?.version }))),
      );
    } catch (error) {
      now.offline =
        error instanceof Refusal && error.status === 401
          ? "The console was started again with a new token. Open the address that it printed."
          : "The console does not answer. What you see may be out of date; this page goes on by itself once it is back.";
      redraw();
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
