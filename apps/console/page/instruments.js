import { call, route } from "./api.js";
import { h } from "./dom.js";
import { inProcedure, instruments, isMeasuring } from "./library.js";
import { keep, kept, load } from "./store.js";
import { action, badge, button, card, facts, fileField, form, problem, submit, vacancy } from "./widgets.js";
import { when } from "./words.js";

/** @param {Instrument} instrument */
export function stateBadge(instrument) {
  if (!instrument.connected && !instrument.problem) return badge("plain", "Connecting");
  if (!instrument.connected || instrument.measurement?.reconnecting) return badge("bad", "Unplugged");
  if (isMeasuring(instrument)) return badge("plain", "Measuring");
  if (inProcedure(instrument))
    return badge("plain", instrument.procedure?.kind === "calibration" ? "Calibrating" : "Qualifying");
  return badge("good", "Connected");
}

/** @param {Instrument} instrument */
export function calibrationBadge({ calibration }) {
  const badges = {
    missing: badge("bad", "Not calibrated"),
    valid: badge("good", "Calibration valid"),
    due: badge("warn", "Calibration due"),
    expired: badge("bad", "Calibration expired"),
  };
  return calibration && badges[calibration.state];
}

/** @param {Instrument} instrument */
export const isCalibrated = ({ calibration }) => calibration?.state === "valid" || calibration?.state === "due";

/** @param {Instrument} instrument */
export function unplugged({ connected, measurement, problem: cause }) {
  if (connected && !measurement?.reconnecting) return problem(cause, "warn");
  const detail = connected ? "The run goes on by itself, and takes this capture again." : cause;
  return (
    Boolean(detail) &&
    h(
      "div.stack",
      {},
      problem("the instrument does not answer; check its cable and its power. It is picked up as soon as it is back"),
      h("small", {}, detail),
    )
  );
}

/** @param {string} address */
async function connect(address) {
  await call("POST", route(["instruments"]), { address });
  keep("instrument", address);
}

/** @param {Instrument} instrument */
function instrumentCard(instrument) {
  const { info, calibration, connected, address } = instrument;
  const open = (/** @type {string} */ screen) => () => {
    keep("instrument", address);
    location.hash = screen;
  };
  const ready = isCalibrated(instrument);
  return h(
    "section.card",
    { id: `instrument-${instrument.id}` },
    h(
      "div.row.spread",
      {},
      h("h2", {}, info?.model ?? address),
      h("div.row", {}, stateBadge(instrument), calibrationBadge(instrument)),
    ),
    facts([
      [
        "Kind",
        info && `${info.kind === "head" ? "Multispectral head" : "Spectrometer"}${info.simulated ? ", simulated" : ""}`,
      ],
      ["Serial number", info?.serial],
      ["Address", address],
      ["Valid until", ready && calibration?.expires && when(calibration.expires)],
      ["Band identity", info?.band_identity],
    ]),
    unplugged(instrument),
    connected && calibration?.state !== "valid" && problem(calibration?.reason ?? "", "warn"),
    h(
      "div.row",
      {},
      button("Calibrate", open("calibrate"), {
        look: calibration?.state === "valid" ? "plain" : "primary",
        disabled: !connected,
      }),
      button("Measure", open("measure"), {
        look: calibration?.state === "valid" ? "primary" : "plain",
        disabled: !ready || !connected,
      }),
      action("Disconnect", () => call("DELETE", route(["instruments", instrument.id])), {
        look: "quiet.last",
        label: `Disconnect ${address}`,
        disabled: isMeasuring(instrument),
      }),
    ),
  );
}

/**
 * @param {string} name
 * @param {string} address
 */
function offer(name, address, trouble = "") {
  const taken = instruments().some((each) => each.address === address);
  const choice = action(taken ? "Added" : "Connect", () => connect(address), {
    label: `Connect ${name}`,
    disabled: taken || Boolean(trouble),
  });
  return h(
    "div.stack",
    {},
    h("div.row.spread", {}, h("div", {}, h("div", {}, name), h("small", {}, address)), choice),
    problem(trouble, "warn"),
  );
}

/** @param {number} second */
function attached(second) {
  /** @type {Loaded<{devices: {address: string, model: string, problem: string}[]}>} */
  const found = load("devices", route(["devices"]), { stamp: Math.floor(second / 2) });
  const offers = found.value?.devices.map((device) => offer(device.model, device.address, device.problem)) ?? [];
  return offers.length > 0
    ? offers
    : h("p.muted", {}, found.problem || "Nothing found. Plug an instrument in, and it shows here.");
}

export function instrumentsScreen() {
  const byAddress = form(
    "connect",
    () => connect(kept("address").trim()).then(() => keep("address", null)),
    fileField("Address", "address", ".toml", {
      placeholder: "tcp://HOST:PORT",
      hint: "Or serial:/dev/ttyACM0, neospectra://HOST, or a rig file for a camera with lights.",
    }),
    submit("Connect", "plain"),
  );
  return [
    h(
      "div.stage.scrolls",
      {},
      instruments().length > 0
        ? instruments().map(instrumentCard)
        : vacancy(
            "No instrument yet",
            "Connect one on the right. To try everything without hardware, take a simulated one.",
          ),
    ),
    h(
      "aside",
      {},
      card("On USB", attached(Date.now() / 1000)),
      card("On a network or a port", byAddress),
      card("Simulated", offer("Multispectral head", "virtual:head"), offer("FT-NIR spectrometer", "virtual:ftnir")),
    ),
  ];
}
