// Numbers, times and the SDK's messages, as a technician would say them.

/** The page's names for the options that messages know by their names on the command line. */
export const options = {
  "--fresh": "The plates or the light have changed",
  "--dot-pitch": "Dot pitch",
  "--resample": "Accept other bands or another resolution",
  "--tile": "Coloured tiles",
};

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const units = {
  px: "px",
  nm: "nm",
  ppm: "ppm",
  percent: "%",
  mau: "mAU",
  celsius: "°C",
  counts: "counts",
  electrons: "electrons",
};

/** @param {string} name of a figure, such as "residual_px" */
export function spelt(name) {
  const words = name.replace("mm_per_pixel", "pixel size (mm)").replace(/\.$/, "").split("_");
  const unit = words.at(-2) !== "per" && Object.entries(units).find(([word]) => word === words.at(-1));
  return capitalised(unit ? `${words.slice(0, -1).join(" ")} (${unit[1]})` : words.join(" "));
}

/** @param {string} message */
export function sentence(message) {
  let text = message.trim().replace(/, or overwrite it with --force/, "");
  for (const [flag, name] of Object.entries(options)) text = text.replace(flag, `“${name}”`);
  // An address or a name is spelt as it was given.
  return (/^[a-z]+[ ,]/.test(text) ? capitalised(text) : text) + (text.endsWith(".") ? "" : ".");
}

/** @param {number | null | undefined} share */
export const percent = (share, digits = 1) => (typeof share === "number" ? `${(100 * share).toFixed(digits)}%` : "–");

/**
 * Rounded outwards.
 * @param {Share} share
 */
export const interval = ({ low, high }) =>
  low === null || high === null
    ? "–"
    : `${(Math.floor(1000 * low) / 10).toFixed(1)} to ${(Math.ceil(1000 * high) / 10).toFixed(1)}%`;

/** @param {number | null | undefined} value */
export const figure = (value) => (typeof value === "number" ? String(Number(value.toPrecision(3))) : "–");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | string} time in seconds since 1970, or in ISO 8601 */
export const when = (time) =>
  new Date(typeof time === "number" ? 1000 * time : time).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
