/** @import { Drawing } from "./drawing.js" */

/**
 * Lets the user point at an element of a drawn page and pick it, by mouse or by keyboard. The page itself gets no event.
 * @param {Drawing} drawing
 * @param {{onPoint: (element: Element | null) => void, onPick: (element: Element) => void}} handlers
 */
export function listen(drawing, { onPoint, onPick }) {
  const { document } = drawing;
  /** @type {Element | null} */
  let pointed = null;

  /** @param {Element | null} element */
  function point(element) {
    if (element !== pointed) {
      pointed = element;
      drawing.showPointed(element);
      onPoint(element);
    }
  }

  for (const type of ["click", "auxclick", "mousedown", "contextmenu", "dragstart", "beforeinput"]) {
    document.addEventListener(type, (event) => {
      // The scroll bar must still work.
      if (type !== "mousedown" || event.target !== document.documentElement) {
        event.preventDefault();
      }
    });
  }
  document.addEventListener("mousemove", (event) => point(valueAt(document, event)));
  document.documentElement.addEventListener("mouseleave", () => point(null));
  document.addEventListener("click", (event) => {
    point(valueAt(document, event));
    document.body.focus({ preventScroll: true });
    if (pointed) {
      onPick(pointed);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && pointed) {
      onPick(pointed);
    } else if (event.key === "ArrowLeft") {
      point(pointed?.parentElement === document.body ? pointed : (pointed?.parentElement ?? null));
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      point(neighbour(document, pointed, event.key === "ArrowDown") ?? pointed);
      pointed?.scrollIntoView({ block: "nearest" });
    } else {
      return;
    }
    event.preventDefault();
  });
}

/** @param {Element} element */
function ownTexts(element) {
  return [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
}

/**
 * The text or the picture under the pointer, also beneath a layer that covers it; or else the box there.
 * @param {Document} document
 * @param {MouseEvent} event
 */
function valueAt(document, { clientX: x, clientY: y }) {
  const stack = document.elementsFromPoint(x, y).filter((element) => !element.matches("html, body"));
  /** @param {Node} text */
  function isUnderPointer(text) {
    const range = document.createRange();
    range.selectNode(text);
    return [...range.getClientRects()].some(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
    );
  }
  const shown = stack.find((element) => element.matches("img") || ownTexts(element).some(isUnderPointer));
  return shown ?? stack.find((element) => element.textContent?.trim() || element.matches("a[href]")) ?? null;
}

/**
 * The next text or picture that can be seen. With nothing to start from, the first one that is in sight.
 * @param {Document} document
 * @param {Element | null} from
 * @param {boolean} forwards
 */
function neighbour(document, from, forwards) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT);
  walker.currentNode = from ?? document.body;
  while (forwards ? walker.nextNode() : walker.previousNode()) {
    const element = /** @type {Element} */ (walker.currentNode);
    const isValue = element.matches("img") || ownTexts(element).length > 0;
    if (isValue && element.checkVisibility() && (from || element.getBoundingClientRect().top >= 0)) {
      return element;
    }
  }
  return null;
}
