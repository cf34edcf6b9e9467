import { PageFiles } from "./files.js";
import { COLOURS } from "./state.js";
import { PageStyles } from "./styles.js";

const SVG = "http://www.w3.org/2000/svg";

/** What the page may overrule. Without its own styles, its icons would fill the frame. */
const FALLBACKS = `@layer weir {
  html { background: white; }
  svg:not([width]) { width: 1.5em; height: 1.5em; }
  img { max-width: 100%; }
}`;

/** What it may not. Many pages hide themselves until a script has run, and none runs here. */
const OVERRULES = `@layer weir {
  html, body { visibility: visible !important; opacity: 1 !important; }
  html { overflow: auto !important; scroll-behavior: auto !important; }
  body { outline: none !important; }
  * { pointer-events: auto !important; cursor: crosshair !important; animation-duration: 0s !important; }
  [data-weir-item] { outline: 1px dashed #7c8b99 !important; outline-offset: -1px !important; }
  [data-weir-next] { outline: 2px dotted #17718a !important; outline-offset: 2px !important; }
  ${COLOURS.map(
    (colour, index) => `[data-weir-field="${index}"] {
      outline: 2px solid ${colour} !important; outline-offset: 0 !important; box-shadow: inset 0 0 0 100vmax ${colour}1c !important;
    }`,
  ).join("\n")}
  [data-weir-pointed] { outline: 2px solid #101820 !important; box-shadow: 0 0 0 4px #ffffffcc !important; }
}`;

/**
 * A page in the frame. It is built node by node from Weir's own tree, so no markup is ever parsed here, and each element
 * is known by the number that the server has for it.
 */
export class Drawing {
  /** @type {Node[]} */
  #nodes;
  /** @type {Map<Node, number>} */
  #numbers = new Map();
  /** @type {Map<string, Element[]>} By the attribute that marks them. */
  #marked = new Map();

  /**
   * @param {Document} document that of the empty frame
   * @param {ShownPage} page
   * @param {AbortSignal} signal ends the loading of its files
   */
  constructor(document, page, signal) {
    const { nodes = [], base = "" } = page;
    const files = new PageFiles(page.url, signal);
    const styles = new PageStyles(document, files);
    /** @type {Map<Element, string>} */
    const pictures = new Map();
    document.head.appendChild(document.createElement("style")).textContent = FALLBACKS + OVERRULES;
    this.document = document;
    this.#nodes = [document];
    for (const { parent, text = "", tag, svg, attributes = {}, image } of nodes) {
      const node = tag ? this.#element(tag, svg) : document.createTextNode(text);
      if ("setAttribute" in node) {
        for (const [name, value] of Object.entries(attributes)) {
          node.setAttribute(name, name === "style" ? styles.withoutAddresses(value, base) : value);
        }
        if (image) {
          pictures.set(node, image);
        }
      }
      if (!node.isConnected && parent !== 0) {
        this.#nodes[parent].appendChild(node);
      }
      this.#numbers.set(node, this.#nodes.push(node) - 1);
    }
    document.body.tabIndex = 0;
    document.querySelectorAll("a, button, input, select, textarea, summary").forEach((control) => {
      control.setAttribute("tabindex", "-1");
    });
    /** Ends once the page has its styles. Only then is it known which pictures are in sight. */
    this.styled = styles.apply(page).then(() => loadInSight(pictures, (address) => files.picture(address, base)));
  }

  /**
   * @param {string} tag
   * @param {boolean} [svg]
   */
  #element(tag, svg) {
    const { document } = this;
    if (svg) {
      return document.createElementNS(SVG, tag);
    }
    return tag === "html" ? document.documentElement : tag === "body" ? document.body : document.createElement(tag);
  }

  /** @param {Element} element */
  numberOf(element) {
    return this.#numbers.get(element);
  }

  /** @param {Preview} [preview] */
  showMatches(preview) {
    /** @type {(numbers?: number[], value?: string) => [Element, string][]} */
    const elements = (numbers = [], value = "") =>
      numbers.map((number) => [/** @type {Element} */ (this.#nodes[number]), value]);
    // Where two fields take one element, the first one's colour shows.
    const fields = (preview?.fields ?? []).map(({ nodes }, index) => elements(nodes, `${index % COLOURS.length}`));
    this.#mark("data-weir-field", fields.reverse().flat());
    this.#mark("data-weir-item", elements(preview?.items));
    this.#mark("data-weir-next", elements(preview?.next));
  }

  /** @param {Element | null} element */
  showPointed(element) {
    this.#mark("data-weir-pointed", element ? [[element, ""]] : []);
  }

  /**
   * @param {string} attribute
   * @param {[Element, string][]} values
   */
  #mark(attribute, values) {
    this.#marked.get(attribute)?.forEach((element) => element.removeAttribute(attribute));
    values.forEach(([element, value]) => element.setAttribute(attribute, value));
    this.#marked.set(
      attribute,
      values.map(([element]) => element),
    );
  }
}

/**
 * @param {Map<Element, string>} pictures their addresses
 * @param {(address: string) => Promise<string | null>} load
 */
function loadInSight(pictures, load) {
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      load(pictures.get(target) ?? "").then((data) =>
        // A picture that does not load would leave a large gap.
        data ? target.setAttribute("src", data) : target.setAttribute("style", "max-height: 3em !important"),
      );
    }
  });
  pictures.forEach((_, picture) => observer.observe(picture));
}
