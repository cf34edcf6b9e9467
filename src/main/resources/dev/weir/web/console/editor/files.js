import { post } from "../core/api.js";

/** A browser opens six connections to a server, and the clicks need some of them. */
const AT_ONCE = 3;
const MOST_PER_PAGE = 300;
const MOST_KEPT = 200;

/** The service would wait minutes for a host that is down. */
const PATIENCE_MILLIS = 12_000;

/** @typedef {{url: string, type: string, base64: string}} LoadedFile */

/** @type {Map<string, LoadedFile>} The pages of one site share their style sheets. */
const kept = new Map();

/** Loads one page's pictures and style sheets through the service, in the order of asking. */
export class PageFiles {
  /** @type {Map<string, Promise<LoadedFile | null>>} */
  #asked = new Map();
  /** @type {(() => void)[]} Those that wait for their turn. */
  #waiting = [];
  #running = 0;
  #page;
  #signal;

  /**
   * @param {string} page its URL
   * @param {AbortSignal} signal ends all loads
   */
  constructor(page, signal) {
    this.#page = page;
    this.#signal = signal;
  }

  /**
   * Null if it cannot be loaded.
   * @param {string} address
   * @param {string} base
   */
  async #load(address, base) {
    const url = URL.parse(address, base)?.href ?? "";
    if (!/^https?:/.test(url)) {
      return null;
    } else if (!kept.has(url) && !this.#asked.has(url) && this.#asked.size < MOST_PER_PAGE) {
      this.#asked.set(url, this.#inTurn(url));
    }
    const file = kept.get(url) ?? (await this.#asked.get(url)) ?? null;
    if (file && kept.set(url, file).size > MOST_KEPT) {
      kept.delete(kept.keys().next().value ?? "");
    }
    return file;
  }

  /** @param {string} url */
  async #inTurn(url) {
    if (++this.#running > AT_ONCE) {
      await new Promise((start) => this.#waiting.push(() => start(undefined)));
    }
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(PATIENCE_MILLIS)]);
    /** @type {LoadedFile | null} */
    const file = await post("/editor/files", { url, page: this.#page }, { signal }).catch(() => null);
    this.#running--;
    this.#waiting.shift()?.();
    return file;
  }

  /**
   * A picture as a data: URL. Unlike a blob: URL, that has none of the console's rights if it is opened.
   * @param {string} address
   * @param {string} base
   */
  async picture(address, base) {
    if (/^data:image\//i.test(address)) {
      return address;
    }
    const file = await this.#load(address, base);
    return file && `data:${/^image\/[\w.+-]+/.exec(file.type)?.[0] ?? "image/png"};base64,${file.base64}`;
  }

  /**
   * @param {string} address
   * @param {string} base
   */
  async styleSheet(address, base) {
    const file = await this.#load(address, base);
    if (!file || /html/i.test(file.type)) {
      return { url: base, text: "" };
    }
    return {
      url: file.url,
      text: new TextDecoder().decode(Uint8Array.from(atob(file.base64), (c) => c.charCodeAt(0))),
    };
  }
}
