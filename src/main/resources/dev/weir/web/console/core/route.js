import { Store } from "./store.js";

/** Each view's address stands after the #, as in #/jobs/monday?show=failures. */
function read() {
  const [, start = "", query = ""] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const [view = "", subject = ""] = start.split("/").slice(1);
  return { view, subject: decoded(subject), parameters: new URLSearchParams(query) };
}

/** @param {string} segment */
function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export const route = new Store(read());

addEventListener("hashchange", () => route.set(read()));

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/**
 * Changes the address with no new entry in the history.
 * @param {string} address
 */
export function replace(address) {
  history.replaceState(null, "", `#${address}`);
  route.set(read());
}
