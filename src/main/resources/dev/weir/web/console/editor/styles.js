/** @import { PageFiles } from "./files.js" */

const IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"');]+))\s*\)?([^;{}]{0,200});?/gi;
const ADDRESS = /url\(\s{0,20}(?:"([^"]*)"|'([^']*)'|([^\s"'()]*))\s{0,20}\)/gi;
const COMMENT_OR_STRING =
  /\/\*[^]*?(?:\*\/|$)|("[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|url\([^"'()]*\))/g;
const FONT = /@font-face\s*\{[^{}]*\}/gi;
const MOST_SHEETS = 60;
const MOST_PICTURES = 40;

/**
 * Gives a drawn page its styles. Each address in them becomes a variable, which gets its picture from Weir.
 * An address that slips through here loads nothing, since the frame's policy forbids that.
 */
export class PageStyles {
  /** @type {{address: string, base: string}[]} By the number in the variable's name. */
  #pictures = [];
  /** @type {Set<number>} */
  #wanted = new Set();
  /** @type {Set<string>} The URLs of the sheets that it has. */
  #sheets = new Set();
  #document;
  #files;

  /**
   * @param {Document} document
   * @param {PageFiles} files
   */
  constructor(document, files) {
    this.#document = document;
    this.#files = files;
  }

  /**
   * @param {string} css
   * @param {string} base
   */
  withoutAddresses(css, base) {
    return css.replace(ADDRESS, (whole, ...quoted) => {
      const address = quoted.slice(0, 3).find(Boolean) ?? "#";
      return /^(#|data:image\/)/i.test(address)
        ? whole
        : `var(--weir-picture-${this.#pictures.push({ address, base }) - 1}, none)`;
    });
  }

  /**
   * Ends once all the sheets are in place.
   * @param {ShownPage} page
   */
  async apply({ styles = [], base = "" }) {
    await Promise.all(
      styles.map(async ({ url, text = "", media }) => {
        const element = this.#document.head.appendChild(this.#document.createElement("style"));
        element.media = media;
        const sheet = url === undefined ? { url: base, text } : await this.#once(url, base);
        element.textContent = await this.#whole(sheet);
      }),
    );
    for (const sheet of this.#document.styleSheets) {
      this.#loadUsed(sheet.cssRules);
    }
    for (const element of this.#document.querySelectorAll("[style*='--weir-picture-']")) {
      this.#loadNamedIn(element.getAttribute("style") ?? "");
    }
  }

  /**
   * A sheet is empty the second time, since sheets may import each other in a circle.
   * @param {string} address
   * @param {string} base
   */
  async #once(address, base) {
    const url = URL.parse(address, base)?.href ?? "";
    if (this.#sheets.has(url) || this.#sheets.size >= MOST_SHEETS) {
      return { url, text: "" };
    }
    this.#sheets.add(url);
    return this.#files.styleSheet(url, base);
  }

  /**
   * The sheet's text, after that of the sheets which it imports.
   * @param {{url: string, text: string}} sheet
   * @returns {Promise<string>}
   */
  async #whole({ url, text }) {
    const css = text.replace(COMMENT_OR_STRING, "$1");
    const imports = [...css.matchAll(IMPORT)].slice(0, MOST_SHEETS);
    const imported = imports.map(async ([, double, single, bare, condition]) => {
      const inner = await this.#whole(await this.#once(double ?? single ?? bare, url));
      return /^\s*($|layer|supports)/.test(condition) ? inner : `@media ${condition} {${inner}}`;
    });
    const own = this.withoutAddresses(css.replace(IMPORT, "").replace(FONT, ""), url);
    return [...(await Promise.all(imported)), own].join("\n");
  }

  /**
   * A sheet names far more pictures than one page shows.
   * @param {CSSRuleList} rules
   */
  #loadUsed(rules) {
    for (const rule of /** @type {Iterable<Partial<CSSStyleRule>>} */ (rules)) {
      if (rule.selectorText && rule.style?.cssText.includes("--weir-picture-") && this.#isUsed(rule.selectorText)) {
        this.#loadNamedIn(rule.style.cssText);
      } else if (rule.cssRules) {
        this.#loadUsed(rule.cssRules);
      }
    }
  }

  /** @param {string} selector */
  #isUsed(selector) {
    try {
      return this.#document.querySelector(selector.replace(/::?(before|after)/g, ""))?.checkVisibility() ?? false;
    } catch {
      return false;
    }
  }

  /** @param {string} css */
  #loadNamedIn(css) {
    for (const [name, digits] of css.matchAll(/--weir-picture-(\d+)/g)) {
      const picture = this.#pictures[Number(digits)];
      if (picture && this.#wanted.size < MOST_PICTURES) {
        this.#wanted.add(Number(digits));
        this.#files
          .picture(picture.address, picture.base)
          .then((data) => data && this.#document.documentElement.style.setProperty(name, `url("${data}")`));
      }
    }
  }
}
