import { calibrateScreen } from "./calibrate.js";
import { h, patch } from "./dom.js";
import { calibrationBadge, instrumentsScreen, stateBadge, unplugged } from "./instruments.js";
import { chosenInstrument, instruments } from "./library.js";
import { measureScreen } from "./measure.js";
import { runsScreen } from "./runs.js";
import { follow, forgetReplies, now, redraw } from "./store.js";
import { teachScreen } from "./teach.js";
import { button, goTo, notice, problem, select, vacancy } from "./widgets.js";
import { capitalised } from "./words.js";

const screens = ["instruments", "calibrate", "teach", "measure", "runs"];

/**
 * @param {string} screen
 * @param {string} detail
 * @param {State} state
 * @returns {Child}
 */
function content(screen, detail, state) {
  const instrument = chosenInstrument();
  const known = instrument?.info ? /** @type {Known} */ (instrument) : undefined;
  if (screen === "instruments") return instrumentsScreen();
  if (screen === "runs") return runsScreen(detail);
  if (screen === "teach") return teachScreen(known, state);
  if (known) return screen === "calibrate" ? calibrateScreen(known) : measureScreen(known);
  return h(
    "div.stage.whole",
    {},
    vacancy(
      "This needs an instrument",
      "",
      instrument && unplugged(instrument),
      goTo("Connect one", "instruments", "primary"),
    ),
  );
}

/** @param {string} screen */
function header(screen) {
  const instrument = chosenInstrument();
  const serials = instruments().map(({ info }) => info?.serial);
  /** @type {[string, string][]} */
  const choices = instruments().map(({ address, info }) => [
    address,
    info && serials.filter((each) => each === info.serial).length === 1 ? info.serial : address,
  ]);
  const usable = instrument?.connected && !instrument.measurement?.reconnecting;
  return h(
    "header",
    {},
    h("h1", { title: `Albedo ${now.state?.albedo}, in ${now.state?.folder}` }, "Albedo"),
    h(
      "nav",
      {},
      screens.map((name) => h("a", { href: `#${name}`, "aria-current": name === screen && "page" }, capitalised(name))),
    ),
    instrument &&
      h(
        "div.row.last",
        {},
        usable ? calibrationBadge(instrument) : stateBadge(instrument),
        select("Instrument", "instrument", choices),
      ),
  );
}

function draw() {
  const [asked, detail = ""] = location.hash.slice(1).split("/");
  const screen = screens.includes(asked) ? asked : screens[0];
  const dismiss = () => {
    now.failure = "";
    redraw();
  };
  const focused = document.activeElement;
  document.title = `${capitalised(screen)} · Albedo`;
  document.onkeydown = null;
  patch(document.body, [
    header(screen),
    h("div.offline", {}, now.offline && notice("bad", now.offline)),
    h(
      "main",
      { id: screen, tabindex: -1 },
      now.state && content(screen, new URLSearchParams(`run=${detail}`).get("run") ?? "", now.state),
    ),
    h("div.toast", {}, now.failure && [problem(now.failure), button("Dismiss", dismiss)]),
  ]);
  // When a control goes, the keyboard moves on to what is most likely wanted next.
  if (focused && !focused.isConnected) (document.getElementById("first") ?? document.getElementById(screen))?.focus();
}

addEventListener("hashchange", () => {
  now.failure = "";
  // Other programs may have added runs or models meanwhile.
  forgetReplies();
});
setInterval(() => document.hidden || document.getElementById("instruments") === null || redraw(), 1000);
document.addEventListener("visibilitychange", redraw);
follow(draw);
