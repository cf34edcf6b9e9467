import { Store } from "./store.js";

/** The token goes in a header and never in a cookie, so no other site can make a request with it. */
const TOKEN = "weir.token";

/** What the token may do. Null while nobody is signed in, and undefined until that is known. */
export const rights = new Store(/** @type {Rights | null | undefined} */ (undefined));

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * A path in which each value is one segment.
 * @param {TemplateStringsArray} parts
 * @param {string[]} values
 */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map((value) => encodeURIComponent(value.toWellFormed())));
}

/**
 * Adds the parameters that have a value.
 * @param {string} start
 * @param {Record<string, string | number | boolean | null | undefined>} parameters
 */
export function withQuery(start, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `${start}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : start;
}

/**
 * @param {string} route
 * @param {RequestInit} options
 */
async function request(route, options, token = localStorage.getItem(TOKEN)) {
  let response;
  try {
    response = await fetch(`/v1${route}`, {
      ...options,
      headers: { ...options.headers, Authorization: `Bearer ${token}` },
    });
  } catch {
    options.signal?.throwIfAborted();
    throw new ApiError(0, "weir web does not answer");
  }
  if (response.ok) {
    return response;
  }
  if (response.status === 401 && token === localStorage.getItem(TOKEN)) {
    signOut();
  }
  // A proxy in front may answer with anything.
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `the server answered with status ${response.status}`);
}

/**
 * A scraped number keeps every digit, also if JavaScript's numbers cannot hold it.
 * @param {Response} response
 */
async function json(response) {
  return JSON.parse(await response.text(), (_, value, /** @type {{source?: string}} */ read = {}) => {
    const digits = typeof value === "number" ? (read.source ?? "") : "";
    return digits.length > 15 && digits !== String(value) && !/e/i.test(digits) ? JSON.rawJSON(digits) : value;
  });
}

/**
 * @param {string} route
 * @param {AbortSignal} [signal]
 */
export async function get(route, signal) {
  return json(await request(route, { signal }));
}

/**
 * @param {string} route
 * @param {unknown} [body] a file goes as it is, and anything else as JSON
 * @param {RequestInit} [options]
 */
export async function post(route, body, options) {
  const bytes = body instanceof Blob ? body : JSON.stringify(body);
  return json(await request(route, { method: "POST", body: bytes, ...options }));
}

/**
 * Saves a route's answer, once all of it has come.
 * @param {string} route
 * @param {string} name
 */
export async function download(route, name) {
  const response = await request(route, {});
  saveFile(await response.blob(), name);
  return response;
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Keeps the token only if the server takes it, so a wrong link signs nobody out.
 * @param {string} token
 */
export async function signIn(token) {
  if (!/^[!-~]+$/.test(token)) {
    throw new ApiError(401, "a token has only letters, digits and marks");
  }
  const granted = await (await request("/rights", {}, token)).json();
  localStorage.setItem(TOKEN, token);
  rights.set(granted);
}

/** Goes on with the token that this browser has, if it has one. */
export async function resume() {
  const token = localStorage.getItem(TOKEN);
  return token ? signIn(token) : rights.set(null);
}

export function signOut() {
  localStorage.removeItem(TOKEN);
  sessionStorage.clear();
  rights.set(null);
}
