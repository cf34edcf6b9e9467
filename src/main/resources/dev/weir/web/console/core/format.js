const WHOLE = new Intl.NumberFormat("en");
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "always" });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** @param {number} value */
export const number = (value) => WHOLE.format(value);

/** @param {number} value */
export const roughly = (value) => ROUGH.format(Math.round(value * 100) / 100);

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * Only all is 100%, and only none is 0%.
 * @param {number} share
 */
export function percent(share) {
  return share > 0.99 && share < 1 ? ">99%" : share > 0 && share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** @param {number} seconds */
function largestUnit(seconds) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", 1];
  return { unit, amount: Math.round(seconds / size) };
}

/** @param {number} seconds */
export function duration(seconds) {
  const { unit, amount } = largestUnit(seconds);
  return count(amount, unit);
}

/** @param {string} time */
export function fromNow(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const { unit, amount } = largestUnit(seconds);
  return Math.abs(seconds) < 2 ? "now" : RELATIVE.format(amount, unit);
}

/**
 * A message of the API, which starts in lower case and has no full stop.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^(?!weir )\p{Ll}(?=\p{L}* )/u, (first) => first.toUpperCase()).replace(/(?<=[\w)])$/, ".");
}
