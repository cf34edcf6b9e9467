import { h } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Loading } from "../parts/basics.js";
import { Drawing } from "./drawing.js";
import { listen } from "./pointing.js";
import { editor } from "./state.js";
import { step } from "./steps.js";

/** In a narrower frame, most sites would show their layout for phones. So the page is drawn this wide and scaled down. */
const DESKTOP_WIDTH = 1060;
const SMALLEST_SCALE = 0.6;
const STYLE_WAIT_MILLIS = 3000;

/** @typedef {{node: number, x: number, y: number}} Menu */

/** @param {{page: ShownPage, preview?: Preview, refining: string | null}} props */
export function Page({ page, preview, refining }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [stop] = useState(() => new AbortController());
  const [drawing, setDrawing] = useState(/** @type {Drawing | null} */ (null));
  const [styled, setStyled] = useState(false);
  const [pointed, setPointed] = useState("");
  const [menu, setMenu] = useState(/** @type {Menu | null} */ (null));
  const [scale, setScale] = useState(1);

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      const fitting = contentRect.width / DESKTOP_WIDTH;
      setScale(fitting < SMALLEST_SCALE ? 1 : Math.min(1, fitting));
    });
    sizes.observe(/** @type {HTMLDivElement} */ (box.current));
    return () => {
      sizes.disconnect();
      stop.abort();
    };
  }, []);
  useLayoutEffect(() => drawing?.showMatches(preview), [drawing, preview]);

  /** @param {Event & {currentTarget: HTMLIFrameElement}} event */
  function onLoad({ currentTarget: frame }) {
    if (!frame.contentDocument) {
      return;
    }
    const drawn = new Drawing(frame.contentDocument, page, stop.signal);
    listen(drawn, { onPoint: (element) => setPointed(describe(element)), onPick: (element) => pick(drawn, element) });
    frame.contentDocument.addEventListener("scroll", () => setMenu(null));
    setDrawing(drawn);
    drawn.styled.finally(() => setStyled(true));
    setTimeout(() => setStyled(true), STYLE_WAIT_MILLIS);

    /**
     * @param {Drawing} drawn
     * @param {Element} element
     */
    function pick(drawn, element) {
      const node = drawn.numberOf(element) ?? 0;
      setMenu(null);
      if (editor.value.refining) {
        step("refine", { node });
      } else if (element.closest("a[href]")) {
        const { left, bottom } = element.getBoundingClientRect();
        setMenu({ node, x: left / frame.offsetWidth, y: bottom / frame.offsetHeight });
      } else {
        step("takeValue", { node });
      }
    }
  }

  function closeMenu() {
    setMenu(null);
    drawing?.document.body.focus({ preventScroll: true });
  }
  const hint = refining
    ? `Click the value that ${refining} should give.`
    : "Click a value or a link. By keyboard: ↓ and ↑ move, ← widens, and Enter picks.";
  return h(
    "section",
    { class: "panel page" },
    h(
      "div",
      { ref: box, class: "stage" },
      h("iframe", {
        title: "The page",
        src: `/console/editor/${page.quirks ? "quirks" : "frame"}.html`,
        sandbox: "allow-same-origin",
        style: {
          width: `${100 / scale}%`,
          height: `${100 / scale}%`,
          scale: `${scale}`,
          visibility: styled ? "" : "hidden",
        },
        onLoad,
      }),
      !styled && h(Loading, { text: "Loading its styles…" }),
      menu && h(LinkMenu, { key: menu.node, menu, close: closeMenu }),
    ),
    h("footer", { class: refining ? "hint accent" : "hint muted", role: "status" }, (!refining && pointed) || hint),
  );
}

/** @param {Element | null} element */
function describe(element) {
  const text = element?.textContent?.trim().replace(/\s+/g, " ") || element?.getAttribute("alt") || "";
  return element ? `${element.localName}: ${text.slice(0, 120)}` : "";
}

/**
 * What a click on a link may mean.
 * @param {{menu: Menu, close: () => void}} props
 */
function LinkMenu({ menu: { node, x, y }, close }) {
  const list = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => {
    list.current?.querySelector("button")?.focus({ preventScroll: true });
    addEventListener("pointerdown", onOutside);
    return () => removeEventListener("pointerdown", onOutside);
  }, []);
  /** @param {Event} event */
  function onOutside({ target }) {
    if (!list.current?.contains(/** @type {Node} */ (target))) {
      close();
    }
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const button = /** @type {HTMLElement} */ (event.target);
    const other = { ArrowDown: button.nextElementSibling, ArrowUp: button.previousElementSibling }[event.key];
    if (event.key === "Escape") {
      close();
    } else if (other !== undefined) {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (other)?.focus();
    }
  }
  const choices = [
    ["takeValue", "Take what it shows"],
    ["takeAddress", "Take its address"],
    ["follow", "Follow it, and pick from its page"],
    ["page", "It leads to the list's next page"],
  ];
  const style = { "--x": `${100 * x}%`, "--y": `${100 * y}%` };
  return h(
    "div",
    { ref: list, class: "menu", role: "menu", "aria-label": "This link", style, onKeyDown },
    choices.map(([action, text]) =>
      h("button", { role: "menuitem", onClick: () => (close(), step(action, { node })) }, text),
    ),
  );
}
