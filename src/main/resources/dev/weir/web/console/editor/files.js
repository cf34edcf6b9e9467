import { post } from "../core/api.js";

/** A browser opens six connections to a server, and the clicks need some of them. */
const AT_ONCE = 3;
const MOST_PER_PAGE = 300;
const MOST_KEPT = 200;

/** @typedef {{url: string, type: string, base64: string}} LoadedFile */

/** @type {Map<string, LoadedFile>} The pages of one site share their style sheets. */
const kept = new Map();

/** Loads one page's pictures and style sheets through the service, in the order of asking. */
export class PageFiles {
  /** @type {Map<string, Promise<LoadedFile | null>>} */
  #asked = new Map();
  /** @type {Promise<unknown>[]} */
  #lanes = Array.from({ length: AT_ONCE }, () => Promise.resolve());
  #signal;

  /** @param {AbortSignal} signal ends all loads */
  constructor(signal) {
    this.#signal = signal;
  }

  /**
   * Null if it cannot be loaded.
   * @param {string} address
   * @param {string} base
   */
  async #load(address, base) {
    const url = URL.parse(address, base)?.href ?? "";
    if (!/^https?:/.test(url) || this.#asked.size >= MOST_PER_PAGE) {
      return null;
    } else if (!kept.has(url) && !this.#asked.has(url)) {
      const lane = this.#asked.size % AT_ONCE;
      const file = this.#lanes[lane]
        .then(() => post("/editor/files", { url }, { signal: this.#signal }))
        .catch(() => null);
      this.#lanes[lane] = file;
      this.#asked.set(url, file);
    }
    const file = kept.get(url) ?? (await this.#asked.get(url)) ?? null;
    if (file && kept.set(url, file).size > MOST_KEPT) {
      kept.delete(kept.keys().next().value ?? "");
    }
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
